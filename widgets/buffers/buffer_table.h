#pragma once

#include <QWidget>

class QScrollBar;
class QTableView;

namespace kiln {

class BufferModel;

/// A table over any number of rows. Its own scroll bar spans the whole buffer, and slides the model's window along.
class BufferTable : public QWidget
{
    Q_OBJECT

public:
    explicit BufferTable(BufferModel& model, QWidget* parent = nullptr);

    void goTo(std::uint64_t element);

private:
    std::uint64_t topRow() const;
    std::uint64_t lastTopRow() const;
    void scrollTo(std::uint64_t row);
    void followView();
    void fitColumns();

    BufferModel& m_model;
    QTableView* m_view;
    QScrollBar* m_bar;
    bool m_isScrolling = false;
};

} // namespace kiln

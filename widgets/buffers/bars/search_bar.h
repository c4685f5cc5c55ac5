#pragma once

#include <QWidget>

class QLineEdit;

namespace kiln {

/// The row for a condition to search by. It takes no room until it is opened.
class SearchBar : public QWidget
{
    Q_OBJECT

public:
    SearchBar();

    void open();
    std::string condition() const;
    void setCondition(const std::string& condition);

signals:
    void stepRequested(bool backwards);
    void closed();

protected:
    void keyPressEvent(QKeyEvent* event) override;

private:
    void dismiss();

    QLineEdit* m_condition;
};

} // namespace kiln

#pragma once

#include "core/model/queries.h"
#include "widgets/buffers/table/cell_copy.h"

#include <QTableView>

namespace kiln {

class BufferModel;

/// A table over any number of rows. Its own scroll bar spans the whole buffer, and slides the model's window along.
/// It keeps the selection too, since that may reach beyond the window.
class BufferTable : public QTableView
{
    Q_OBJECT

public:
    /// `bar` stands in for the vertical scroll bar.
    BufferTable(BufferModel& model, QScrollBar& bar);

    void goTo(Position position);
    CellRange selection() const;

public slots:
    void selectAll() override;
    /// The Edit menu calls this slot by name.
    void copy() { emit copyRequested(); }

signals:
    void picked(kiln::Position position);
    void copyRequested();

protected:
    void currentChanged(const QModelIndex& current, const QModelIndex& previous) override;
    void keyPressEvent(QKeyEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void hideEvent(QHideEvent* event) override;

private:
    struct Place
    {
        std::uint64_t row = 0;
        int column = 0;
        bool operator==(const Place&) const = default;
    };
    enum class Gesture : std::uint8_t { None, Move, Extend };

    Place placeOf(const QModelIndex& index) const;
    Place placeOf(Position position) const;
    void select(Place anchor, Place cursor);
    void moveCursorTo(Place place, bool extends);
    void revealCursor();
    void placeCurrent();
    std::uint64_t topRow() const;
    std::uint64_t lastTopRow() const;
    void scrollToRow(std::uint64_t row);
    void followView();
    void fitCells();
    void takeLayout();

    BufferModel& m_model;
    QScrollBar& m_bar;
    std::optional<Place> m_cursor;
    Place m_anchor;
    std::uint64_t m_top = 0;
    Gesture m_gesture = Gesture::None; ///< of the key or mouse event in hand
    bool m_isScrolling = false;
    bool m_followsCursor = false; ///< it stays in sight through a resize, until the user scrolls away
};

} // namespace kiln

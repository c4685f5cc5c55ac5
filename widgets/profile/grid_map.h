#pragma once

#include "core/model/observations.h"

#include <QImage>
#include <QWidget>

namespace kiln {

/// A grid of numbers in colours, with its scale. Cells of 0 stay blank.
class GridMap : public QWidget
{
    Q_OBJECT

public:
    explicit GridMap(const QString& accessibleName);

    /// Without `keepsShape`, the grid fills the room.
    void display(Grid grid, bool keepsShape);

signals:
    /// The cell is absent when the pointer has left the grid.
    void pointed(std::optional<QPoint> cell, float value);

protected:
    void paintEvent(QPaintEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void leaveEvent(QEvent* event) override;

private:
    void shade();
    QRect area() const;

    Grid m_grid;
    QImage m_image;
    float m_most = 0;
    bool m_keepsShape = false;
};

} // namespace kiln

#pragma once

#include "widgets/timeline/timeline_state.h"

#include <QWidget>

namespace kiln {

/// A miniature of the whole run, with a frame around the time in view. Clicking and dragging move the view.
class OverviewStrip : public QWidget
{
    Q_OBJECT

public:
    explicit OverviewStrip(TimelineState& state);

protected:
    void paintEvent(QPaintEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;

private:
    TimeWindow timeWindow() const;
    QRect frame() const;
    void drawRun();

    TimelineState& m_state;
    QPixmap m_run; ///< null when it has to be drawn again
    double m_grip = 0; ///< from the view's start to the time under the pointer
};

} // namespace kiln

#pragma once

#include "widgets/timeline/timeline_layout.h"

#include <QWidget>

namespace kiln {

struct FinishedRun;
class Session;

/// The last run's writes, kernels and reads on the device's clock. The wheel zooms, dragging pans, and a double click
/// shows the whole run.
class TimelineView : public QWidget
{
    Q_OBJECT

public:
    explicit TimelineView(Session& session, QWidget* parent = nullptr);

    const TimeWindow& timeWindow() const { return m_window; }
    /// What the tool tip says at a point.
    QString describeAt(QPoint point) const;
    QSize minimumSizeHint() const override;

protected:
    bool event(QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override;

private:
    void takeRun();
    void fit();
    void zoom(double factor, double x);
    void pan(double pixels);
    void setSpan(double start, double length);
    QRect plotArea() const;
    QRectF laneArea(std::size_t lane) const;
    std::optional<std::pair<const TimelineLane*, TimelineBar>> barAt(QPoint point) const;
    void paintAxis(QPainter& painter) const;
    void paintLane(QPainter& painter, const TimelineLane& lane, const QRectF& area) const;

    Session& m_session;
    std::shared_ptr<const FinishedRun> m_run;
    std::vector<TimelineLane> m_lanes;
    TimeWindow m_window;
    double m_dragX = 0;
};

} // namespace kiln

#pragma once

#include "widgets/common/chart.h"

namespace kiln {

class Caption;

/// A few lines of measured points, on axes that fit them. The caption names the point under the pointer.
class SeriesPlot : public QWidget
{
public:
    struct Series
    {
        Drawing::Line line;
        QString name; ///< for the legend; may be empty
        QStringList readOuts{}; ///< by point; may be empty
    };

    explicit SeriesPlot(const QString& accessibleName);

    /// An axis is logarithmic where its numbers are far apart; x only if `mayLogX`.
    void display(std::vector<Series> series, const QString& title, bool mayLogX);

protected:
    void resizeEvent(QResizeEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void leaveEvent(QEvent* event) override;

private:
    Chart* m_chart;
    Caption* m_caption;
    std::vector<Series> m_series;
    Drawing m_drawing;
};

/// The unit that times around this one read best in: its size in nanoseconds, and its name.
std::pair<double, QString> timeUnitFor(double nanoseconds);

} // namespace kiln

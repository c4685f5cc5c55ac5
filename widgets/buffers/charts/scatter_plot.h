#pragma once

#include "widgets/buffers/charts/plotter.h"
#include "widgets/common/interval.h"

namespace kiln {

/// A lane or field of some buffer, as one axis.
struct Series
{
    QString name;
    DataSource source;
    std::uint32_t component = 0;
    bool isWhole = false;
};

/// One series against another, as a grid of counts: a lone point shows however many others there are.
class ScatterPlot
{
public:
    /// Shows everything, and drops the old points.
    void reset() { *this = {}; }
    void fit() { m_x = m_y = std::nullopt; }
    void zoom(double factor, QPointF about);
    void pan(QPointF fraction);

    void refresh(const PlotRound& round, const Series& x, const Series& y);

private:
    QString describe(QPointF fraction) const;

    std::optional<Interval> m_x, m_y; ///< absent while the range follows the data
    Interval m_shownX, m_shownY;
    query::Scatter m_asked;
    std::shared_ptr<const query::Scatter::Answer> m_answer;
};

} // namespace kiln

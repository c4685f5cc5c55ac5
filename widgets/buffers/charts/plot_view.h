#pragma once

#include "widgets/buffers/charts/chart_view.h"
#include "widgets/buffers/charts/line_plot.h"
#include "widgets/buffers/charts/scatter_plot.h"

class QComboBox;
class QToolButton;

namespace kiln {

class RangeField;

/// Lanes or fields as lines against their index, or one of them as points against another or against another buffer.
class PlotView : public ChartView
{
    Q_OBJECT

public:
    explicit PlotView(const Context& context);

    void goTo(Position position) override;

protected:
    void adopt(const ViewedData& old) override;
    void refresh() override;
    void fit() override;

private:
    PlotView(const Context& context, Chart* chart);
    void connectGestures();

    bool isScatter() const;
    void listSeries();
    void chooseLines();
    void showLine(std::uint32_t component, bool isShown);
    void updateControls();
    void pick(Position position);

    Chart* m_chart;
    QToolButton* m_lines;
    QComboBox *m_y, *m_x;
    RangeField* m_range;

    std::vector<Series> m_series; ///< this buffer's first, then those of the others
    std::vector<std::uint32_t> m_shown; ///< the components that have a line
    LinePlot m_line;
    ScatterPlot m_scatter;
    std::optional<Position> m_mark;
};

} // namespace kiln

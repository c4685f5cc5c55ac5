#pragma once

#include "widgets/buffers/charts/bins.h"
#include "widgets/buffers/charts/chart_view.h"

class QComboBox;
class QSpinBox;
class QToolButton;

namespace kiln {

class Chart;
class RangeField;

/// How a buffer's numbers are distributed. Zooming counts again, in finer bins.
class HistogramView : public ChartView
{
    Q_OBJECT

public:
    explicit HistogramView(const Context& context);

    /// Marks the number's value.
    void goTo(Position position) override;

protected:
    void adopt(const ViewedData& old) override;
    void refresh() override;
    void fit() override;

private:
    HistogramView(const Context& context, Chart* chart);

    std::optional<std::uint32_t> component() const;
    bool isInteger() const;
    void setRange(const Interval& range);
    void count(const Statistics& summary);
    void draw();

    Chart* m_chart;
    QComboBox* m_component;
    QSpinBox* m_binCount;
    RangeField* m_range;
    QToolButton* m_log;

    Interval m_window; ///< of the horizontal axis
    Bins m_bins; ///< of m_counts
    std::shared_ptr<const query::Histogram::Answer> m_counts;
    std::optional<Position> m_mark;
    std::optional<std::uint32_t> m_keyBin; ///< the bin that was selected with the keyboard
};

} // namespace kiln

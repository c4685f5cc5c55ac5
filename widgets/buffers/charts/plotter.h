#pragma once

#include "widgets/buffers/view/buffer_view.h"

#include <optional>

namespace kiln {

class Caption;
class Chart;
class Questions;

struct PlotRound
{
    const ViewedData& data;
    Questions& questions;
    Chart& chart;
    Caption& caption;
    std::optional<QPointF> pointer; ///< as fractions of the chart's area, while it is within that
    std::optional<Position> mark;
};

/// Where a point lies in a chart's area, if it does.
std::optional<QPointF> fractionWithin(const Chart& chart, const std::optional<QPointF>& pixel);

/// One number of a source, as it is stored.
struct Reading
{
    double value = 0;
    QString text; ///< "[12].x = 1.5"
};

/// Returns nothing until the number has arrived.
std::optional<Reading> readNumber(Questions& questions, const ViewedData& data, Position position);

} // namespace kiln

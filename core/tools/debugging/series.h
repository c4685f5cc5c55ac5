#pragma once

#include "core/model/queries.h"
#include "core/tools/debugging/replay.h"

namespace kiln {

/// A figure of a buffer, to follow through the turns of a step.
struct SeriesRequest
{
    enum class Figure { Minimum, Mean, Maximum, Element };

    std::string buffer;
    Figure figure = Figure::Mean;
    Position element{};
};

struct TurnSeries
{
    struct Point
    {
        std::uint64_t position = 0, turn = 0;
        double value = 0;
    };

    static constexpr std::size_t mostPoints = 256;

    std::string title;
    std::vector<Point> points;
};

/// Takes the figure after evenly spaced turns of the last step before `position` that has more than one.
TurnSeries followSeries(Replay& replay, const SeriesRequest& request, std::uint64_t position);

} // namespace kiln

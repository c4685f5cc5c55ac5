#include "core/tools/debugging/series.h"

#include "core/model/text.h"

namespace kiln {
namespace {

double figureOf(const RunData& data, const BufferLayout& layout, const SeriesRequest& request)
{
    using enum SeriesRequest::Figure;
    if (request.figure != Element) {
        const Statistics figures = data.ask(query::Summary{{request.buffer}});
        return request.figure == Mean ? figures.mean : (request.figure == Minimum ? figures.min : figures.max).real();
    }
    const Bytes element = data.read(request.buffer, request.element.element, 1);
    if (element.empty() || request.element.component >= layout.type.components.size())
        return std::numeric_limits<double>::quiet_NaN();
    const Component& component = layout.type.components[request.element.component];
    return loadScalar(component.scalar, &element[component.offset]).real();
}

} // namespace

TurnSeries followSeries(Replay& replay, const SeriesRequest& request, std::uint64_t position)
{
    std::vector<std::vector<std::uint64_t>> turns(replay.plan().labels.size());
    for (std::uint64_t i = 0; i < replay.length(); ++i)
        turns[replay.labelAt(i)].push_back(i);
    std::optional<std::uint32_t> label;
    for (std::uint64_t i = 0; i < replay.length() && (!label || i < position); ++i)
        label = turns[replay.labelAt(i)].size() > 1 ? replay.labelAt(i) : label;
    if (!label)
        refuse("No step of this run repeats, so there are no turns to plot.");

    constexpr std::array names{"Minimum of ", "Mean of ", "Maximum of ", ""};
    TurnSeries series{
        fmt::format("{}{}{} after each turn of {}", names.at(static_cast<std::size_t>(request.figure)), request.buffer,
                    request.figure == SeriesRequest::Figure::Element ? indexPlace(request.element.element) : "",
                    replay.instanceAt(turns[*label].front()).name)};
    const std::uint64_t count = std::min(turns[*label].size(), TurnSeries::mostPoints);
    for (std::uint64_t i = 0; i < count; ++i) {
        const std::uint64_t turn = i * (turns[*label].size() - 1) / (count - 1), after = turns[*label][turn] + 1;
        for (const BufferResult& buffer : replay.seek(after).buffers) {
            if (buffer.layout.name == request.buffer)
                series.points.push_back({after, turn, figureOf(replay.data(), buffer.layout, request)});
        }
    }
    if (series.points.empty())
        refuse("Only the workspace's own buffers can be plotted against the turn.");
    return series;
}

} // namespace kiln

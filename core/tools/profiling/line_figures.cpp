#include "core/tools/profiling/line_figures.h"

#include "core/model/text.h"

#include <fmt/format.h>

#include <map>

namespace kiln {
namespace {

template<Metric... metrics>
double sumOf(const Metrics& line)
{
    return (line[metrics] + ...);
}

template<Metric... metrics>
std::optional<double> ifAny(const Metrics& line)
{
    const double sum = sumOf<metrics...>(line);
    return sum > 0 ? std::optional(sum) : std::nullopt;
}

template<Metric load, Metric store, Metric fewestLoad, Metric fewestStore>
constexpr LineFigure overFewest(std::string_view label, std::string_view meaning)
{
    return {label,
            meaning,
            Basis::Modelled,
            LineFigure::Form::Ratio,
            [](const Metrics& line) {
                const std::optional<double> fewest = ifAny<fewestLoad, fewestStore>(line);
                return fewest ? std::optional(sumOf<load, store>(line) / *fewest) : std::nullopt;
            },
            [](const Metrics& line) { return sumOf<load, store>(line) - sumOf<fewestLoad, fewestStore>(line); }};
}

template<Metric... metrics>
constexpr LineFigure total(std::string_view label, std::string_view meaning, Basis basis, LineFigure::Form form)
{
    return {label, meaning, basis, form, ifAny<metrics...>, sumOf<metrics...>};
}

} // namespace

std::span<const LineFigure> lineFigures()
{
    using enum Metric;
    using Form = LineFigure::Form;
    static constexpr std::array figures{
        total<CostShare>("Cost", "The line's share of all kernels' modelled cost", Basis::Modelled, Form::Share),
        LineFigure{"Executions", "How often work-items run the line", Basis::Counted, Form::Count,
                   [](const Metrics& line) { return line.find(Executions); }, sumOf<Executions>},
        LineFigure{"Active lanes", "The mean share of a warp that takes part", Basis::Modelled, Form::Share,
                   [](const Metrics& line) { return line.find(ActiveLanes); },
                   [](const Metrics& line) { return line[CostShare] * (1 - line[ActiveLanes]); }},
        total<Flops>("FLOPs", "Floating-point operations", Basis::Counted, Form::Count),
        total<GlobalLoadBytes, GlobalStoreBytes>("Global bytes", "Requested from global memory and images",
                                                 Basis::Counted, Form::Bytes),
        overFewest<LoadSectors, StoreSectors, FewestLoadSectors, FewestStoreSectors>(
            "{}", "Fetched from global memory, as a multiple of the fewest possible"),
        total<LocalLoadBytes, LocalStoreBytes>("Local bytes", "Requested from local memory", Basis::Counted,
                                               Form::Bytes),
        overFewest<LoadPasses, StorePasses, FewestLoadPasses, FewestStorePasses>(
            "Passes", "Through local memory's banks, as a multiple of the fewest possible"),
    };
    return figures;
}

std::string LineFigure::title(const Architecture& architecture) const
{
    std::string title = replaced(label, "{}", std::string(architecture.sectorName()) + "s");
    title.front() = static_cast<char>(std::toupper(title.front()));
    return title;
}

std::string LineFigure::text(const Metrics& line) const
{
    const std::optional<double> value = of(line);
    if (!value)
        return {};
    switch (form) {
    case Form::Bytes: return formatBytes(static_cast<std::uint64_t>(*value));
    case Form::Share: return formatShare(*value);
    case Form::Ratio: return fmt::format("{:.1f}×", *value);
    case Form::Count: break;
    }
    return formatBriefly(*value);
}

std::vector<LineProfile> linesOfFile(const Profile& profile, const std::string& file)
{
    std::map<int, LineProfile> byNumber;
    for (const KernelProfile& kernel : profile.kernels) {
        for (const LineProfile& line : kernel.lines) {
            if (line.file != file)
                continue;
            const auto [entry, isNew] = byNumber.try_emplace(line.line, line);
            if (isNew)
                continue;
            Metrics& sums = entry->second.metrics;
            const auto active = [](const Metrics& of) { return of[Metric::ActiveLanes] * of[Metric::Executions]; };
            const double lanes = active(sums) + active(line.metrics);
            for (const MetricInfo& info : metricTable()) {
                if (const auto value = line.metrics.find(info.metric))
                    sums.add(info.metric, *value);
            }
            if (sums[Metric::Executions] > 0)
                sums.set(Metric::ActiveLanes, lanes / sums[Metric::Executions]);
            std::ranges::copy(line.accesses, std::back_inserter(entry->second.accesses));
        }
    }
    std::vector<LineProfile> lines;
    lines.reserve(byNumber.size());
    for (auto& [number, line] : byNumber)
        lines.push_back(std::move(line));
    return lines;
}

} // namespace kiln

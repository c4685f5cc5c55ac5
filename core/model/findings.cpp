#include "core/model/findings.h"

#include "core/model/text.h"

#include <fmt/format.h>

#include <filesystem>
#include <set>

namespace kiln {

std::string_view findingKindName(FindingKind kind)
{
    constexpr std::array names{"out_of_bounds",    "misaligned",    "race", "barrier_divergence", "overflow",
                               "division_by_zero", "uninitialized", "nan",  "assertion",          "other"};
    return names.at(static_cast<std::size_t>(kind));
}

std::string_view findingTitle(FindingKind kind)
{
    constexpr std::array titles{
        "Out of bounds",    "Misaligned access",   "Data race",       "Barrier divergence", "Signed overflow",
        "Division by zero", "Uninitialised value", "NaN or infinity", "Failed assertion",   "Fault"};
    return titles.at(static_cast<std::size_t>(kind));
}

std::string causeOf(const Finding& finding)
{
    std::set<std::string> lines;
    for (const Site& site : finding.sites)
        lines.insert(fmt::format("{}:{}", site.file, site.line));
    const bool isBefore = finding.index.value_or(0) < 0;
    return fmt::format("{} {} {} {}", findingKindName(finding.kind), finding.buffer, isBefore, fmt::join(lines, " "));
}

std::string formatItem(const Shape& item)
{
    return item.size() == 1 ? std::to_string(item.front()) : fmt::format("({})", fmt::join(item, ", "));
}

std::string describe(const Site& site)
{
    return fmt::format("{}:{}", std::filesystem::path(site.file).filename().string(), site.line);
}

std::string describe(const StepInstance& instance)
{
    std::string where = placeOfStep(instance.path);
    for (const auto& [name, value] : instance.counters)
        where += name.empty() ? fmt::format(", turn {}", value) : fmt::format(", {} = {}", name, value);
    return fmt::format("{} ({})", instance.name, where);
}

std::string describeOverrun(std::string_view element, std::int64_t index, std::uint64_t count)
{
    return fmt::format("{}, {}", element, index < 0 ? "before its start" : "past its " + plural(count, "element"));
}

std::string describe(const Finding& finding)
{
    const Site site = finding.site();
    std::string text = finding.message;
    if (site.line > 0)
        text = describe(site) + ": " + text;
    if (finding.instance)
        text += fmt::format(" In {}.", describe(*finding.instance));
    return text;
}

} // namespace kiln

#include "core/model/results.h"

#include "core/model/limits.h"
#include "core/model/text.h"

#include <fmt/format.h>

#include <numeric>

namespace kiln {

std::vector<LaunchTime> launchTimes(const RunResult& result)
{
    std::vector<std::vector<std::int64_t>> durations(
        std::ranges::count(result.labels, EventKind::Kernel, &EventLabel::kind));
    for (const Event& event : result.events) {
        if (event.label < durations.size())
            durations[event.label].push_back(event.duration());
    }
    std::vector<LaunchTime> times;
    for (auto& all : durations) {
        std::ranges::sort(all);
        times.push_back(all.empty() ? LaunchTime{}
                                    : LaunchTime{all.size(), std::reduce(all.begin(), all.end()),
                                                 std::midpoint(all[(all.size() - 1) / 2], all[all.size() / 2]),
                                                 all.front(), all.back()});
    }
    return times;
}

std::string describe(const CheckResult& check)
{
    if (check.passed())
        return fmt::format("{}: {} as expected.", check.buffer, plural(check.count, "element"));
    return fmt::format("{}: {} of {} {}; the first is [{}], which is {} and should be {}.", check.buffer,
                       formatCount(check.mismatches), plural(check.count, "element"),
                       check.mismatches == 1 ? "differs" : "differ", check.firstIndex, check.actual, check.expected);
}

std::string formatFigure(const Number& figure)
{
    return figure.isInteger() ? figure.text() : fmt::format("{:.7g}", figure.real());
}

std::string outputCutNotice()
{
    return fmt::format("The printf output was cut at {}.", formatBytes(limits::outputBytes));
}

} // namespace kiln

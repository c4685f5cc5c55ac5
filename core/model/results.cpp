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
    if (check.isUnwritten)
        return fmt::format("{}: {} of {} {} never written, and matched only by staying zero; the first is [{}]. If "
                           "that is meant, fill the buffer with 0.",
                           check.buffer, formatCount(check.mismatches), plural(check.count, "element"),
                           check.mismatches == 1 ? "was" : "were", check.firstIndex);
    return fmt::format("{}: {} of {} {}; the first is [{}], which is {} and should be {}.", check.buffer,
                       formatCount(check.mismatches), plural(check.count, "element"),
                       check.mismatches == 1 ? "differs" : "differ", check.firstIndex, check.actual, check.expected);
}

std::vector<std::pair<std::string, std::uint64_t>> errorRanges(const NarrowMiss& miss)
{
    std::vector<std::pair<std::string, std::uint64_t>> ranges{{"exact", miss.exact}};
    for (std::size_t i = 0; i < miss.counts.size(); ++i) {
        const int decade = NarrowMiss::lowestDecade + static_cast<int>(i);
        if (miss.counts[i] > 0)
            ranges.emplace_back(decade == 0 ? "1 or more"
                                : i == 0    ? fmt::format("under 1e{}", decade + 1)
                                            : fmt::format("1e{} to 1e{}", decade, decade + 1),
                                miss.counts[i]);
    }
    return ranges;
}

std::string describe(const NarrowMiss& miss)
{
    if (miss.offered.absolute == 0)
        return fmt::format("The largest relative error is {:.2g}, or {:.2g} times the type's precision. Rounding in "
                           "another order can explain that. rtol {:g} passes with a margin.",
                           miss.largestRelative, miss.largestRelative / miss.epsilon, miss.offered.relative);
    return fmt::format("The largest error is {:.2g}, where a typical value is {:.2g}. Only values near zero have large "
                       "relative errors, as sums that cancel do. rtol {:g} with atol {:g} passes with a margin.",
                       miss.largestAbsolute, miss.typical, miss.offered.relative, miss.offered.absolute);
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

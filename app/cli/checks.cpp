#include "app/cli/checks.h"

namespace kiln::cli {

void printToleranceHelp(const CheckResult& check)
{
    if (!check.narrowMiss)
        return;
    const auto ranges = errorRanges(*check.narrowMiss);
    const std::uint64_t most = std::ranges::max(ranges, {}, &std::pair<std::string, std::uint64_t>::second).second;
    Table table{{"RELATIVE ERROR", "NUMBERS", ""}};
    for (const auto& [range, count] : ranges)
        table.push_back({range, formatCount(count), barOf(static_cast<double>(count) / static_cast<double>(most))});
    printOut("\n");
    printTable(table, "lrl");
    printOut("Hint: {}\n", describe(*check.narrowMiss));
}

Json checkJson(const CheckResult& check)
{
    Json miss;
    if (const auto& narrow = check.narrowMiss) {
        miss = {{"rtol", narrow->offered.relative},
                {"atol", narrow->offered.absolute},
                {"reason", describe(*narrow)},
                {"errors", listOf(errorRanges(*narrow), [](const auto& range) {
                     return Json{{"range", range.first}, {"count", range.second}};
                 })}};
    }
    return {{"buffer", check.buffer},         {"passed", check.passed()},
            {"mismatches", check.mismatches}, {"first_index", check.passed() ? Json() : Json(check.firstIndex)},
            {"unwritten", check.isUnwritten}, {"suggestion", miss}};
}

} // namespace kiln::cli

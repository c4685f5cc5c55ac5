#include "app/cli/printing.h"
#include "app/cli/text_table.h"
#include "core/model/text.h"
#include "core/model/tuning_digest.h"

#include <ostream>

namespace kiln::cli {
namespace {

constexpr std::size_t shownRight = 12, shownFaults = 12;

void printVariants(std::ostream& out, const Search& search)
{
    Table right{namesOf(search.axes)}, faults = right;
    const std::vector<const VariantResult*> order = ranking(search);
    const bool hasRates = !order.empty() && !describeRates(*order.front()).empty();
    right.front().insert(right.front().end(), {"MEDIAN", "", hasRates ? "RATE" : ""});
    faults.front().insert(faults.front().end(), {"", "REASON"});
    std::size_t hidden = 0;
    for (const VariantResult* variant : order) {
        std::vector<std::string> row = variant->values;
        const std::string verdict(shortVerdict(*variant));
        if (variant->ok() && right.size() <= shownRight) {
            row.insert(row.end(), {describeTime(*variant), verdict, describeRates(*variant)});
            right.push_back(std::move(row));
        } else if (!variant->ok() && faults.size() <= shownFaults) {
            row.insert(row.end(), {verdict, replaced(variant->outcome.message, "\n", " ")});
            faults.push_back(std::move(row));
        } else {
            ++hidden;
        }
    }
    const std::string values(search.axes.size(), 'r');
    printTable(out, right, values + "rll");
    printTable(out, faults, values + "ll");
    if (hidden > 0)
        out << fmt::format("{} more; --export and --json have them all.\n\n", formatCount(hidden));
}

void printEffects(std::ostream& out, const Search& search)
{
    Table table{{"PARAM", "EFFECT", "BEST TIME WITH EACH VALUE"}};
    for (const ParamEffect& effect : effectsOf(search)) {
        const TuneAxis& axis = search.axes[effect.axis];
        std::vector<std::string> times;
        const std::vector<std::string> bands = bandsOf(axis);
        for (std::size_t i = 0; i < bands.size(); ++i) {
            if (const VariantResult* best = effect.groups[i].best)
                times.push_back(fmt::format("{}: {}", bands[i], formatDuration(best->time.median)));
        }
        if (times.size() > 1)
            table.push_back(
                {axis.name, fmt::format("{:.2f}×", effect.spread),
                 times.size() > 8 ? plural(times.size(), "value") : fmt::format("{}", fmt::join(times, "  "))});
    }
    if (search.axes.size() > 1)
        printTable(out, table, "lrl");
}

} // namespace

void printSearch(std::ostream& out, const Search& search)
{
    if (search.results.empty())
        return;
    out << fmt::format("Tuned {} on {}: {}.\n{}\n\n",
                       search.launch ? "the local size of " + search.kernel
                                     : fmt::format("{}", fmt::join(namesOf(search.axes), ", ")),
                       search.device, describe(search.size), search.verification);
    printVariants(out, search);
    printEffects(out, search);
    out << describeProgress(search) << '\n';
    if (bestOf(search))
        out << describeWinner(search) << '\n';
}

void printSweep(std::ostream& out, const Sweep& sweep)
{
    for (const SweepLine& line : sweep.lines) {
        Table table{{sweep.axis.name, "MEDIAN", ""}};
        for (const VariantResult& point : line.points)
            table.push_back({point.values.front(), point.ok() ? describeTime(point) : std::string(shortVerdict(point)),
                             point.ok() ? describeRates(point) : replaced(point.outcome.message, "\n", " ")});
        if (!line.points.empty())
            out << line.label << '\n';
        printTable(out, table, "rrl");
    }
}

} // namespace kiln::cli

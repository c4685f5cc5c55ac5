#include "core/model/variant_results.h"

#include "core/model/text.h"
#include "core/model/variants.h"

namespace kiln {
namespace {

std::string factor(double value)
{
    return fmt::format("{:.{}f}", value, value >= 100 ? 0 : value >= 10 ? 1 : value >= 0.1 ? 2 : 4);
}

} // namespace

const TestResult* TestGrid::at(std::size_t size, std::size_t variant) const
{
    const std::size_t position = size * variants.size() + variant;
    return position < results.size() ? &results[position] : nullptr;
}

std::string_view shortVerdict(const Outcome& outcome)
{
    constexpr std::array words{"passed", "wrong", "invalid", "not built", "crashed", "timed out", "crashed", "stopped"};
    return words.at(static_cast<std::size_t>(outcome.status));
}

std::string titleOf(const SizeSpec& size)
{
    return size.empty() ? "the workspace's size" : describe(size);
}

std::string titleOf(const TestResult& result)
{
    return result.variant.empty() ? titleOf(result.size)
         : result.size.empty()    ? result.variant
                                  : result.variant + " at " + titleOf(result.size);
}

std::string describe(const TestGrid& grid)
{
    const auto failed =
        std::ranges::count_if(grid.results, [](const TestResult& result) { return !result.outcome.ok(); });
    const std::size_t done = grid.results.size(), all = grid.variants.size() * grid.sizes.size();
    return fmt::format(
        "{}{}: {}{}.", grid.variants.front().empty() ? "" : plural(grid.variants.size(), "variant") + " at ",
        plural(grid.sizes.size(), "size"),
        failed > 0 ? fmt::format("{} of {} failed", failed, plural(done, "test")) : plural(done, "test") + " passed",
        done < all ? fmt::format(", and {} not run", all - done) : "");
}

std::vector<std::pair<std::string, std::string>> causesOf(const TestGrid& grid)
{
    std::vector<std::pair<std::string, std::string>> causes;
    std::map<std::string, std::size_t> counts;
    for (const TestResult& result : grid.results) {
        if (!result.outcome.ok() && counts[result.outcome.text()]++ == 0)
            causes.emplace_back(titleOf(result), result.outcome.text());
    }
    for (auto& [tests, cause] : causes)
        tests += counts[cause] > 1 ? fmt::format(", and {} more", counts[cause] - 1) : "";
    return causes;
}

std::string describe(const Ranking& ranking)
{
    std::vector<std::string> best;
    for (const RankedVariant& variant : ranking.variants) {
        if (variant.rank == 1U)
            best.push_back(variant.name);
    }
    if (best.empty())
        return "No variant is right, so none was timed.";
    const RankedVariant& first = ranking.variants.front();
    if (ranking.variants.size() == 1 || !ranking.variants[1].rank)
        return fmt::format("Only {} has a rank. It takes {}.", first.name, describe(first.time));
    return fmt::format("{} {} fastest, at {}{}.", fmt::join(best, " and "), best.size() > 1 ? "tie as the" : "is the",
                       describe(first.time),
                       contains(best, ranking.basis)
                           ? ""
                           : fmt::format(": {}× as fast as {}", factor(first.speedup.median), ranking.basis));
}

std::string describeRank(const RankedVariant& variant)
{
    return variant.rank ? fmt::format("{}{}", *variant.rank, variant.isTied ? " (tie)" : "") : "–";
}

std::string describeSpeedup(const RankedVariant& variant)
{
    const auto [median, low, high] = variant.speedup;
    return !variant.rank ? ""
         : low == high   ? factor(median) + "×"
                         : fmt::format("{}× ({} to {})", factor(median), factor(low), factor(high));
}

} // namespace kiln

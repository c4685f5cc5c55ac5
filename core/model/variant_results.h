#pragma once

#include "core/model/error.h"
#include "core/model/results.h"
#include "core/model/workspace.h"

// What Test and a benchmark of several variants found. docs/variants.md gives the method.

namespace kiln {

/// How one variant did at one size.
struct TestResult
{
    std::string variant; ///< empty if the workspace has none
    SizeSpec size;
    Outcome outcome{};
    std::vector<CheckResult> checks{};
    double seconds = 0;
};

struct TestGrid
{
    std::vector<std::string> variants;
    std::vector<SizeSpec> sizes;
    std::vector<TestResult> results{}; ///< by size and then by variant, as far as the test came
    std::vector<std::string> notes{};

    /// Null if the test did not come that far.
    const TestResult* at(std::size_t size, std::size_t variant) const;
};

struct RankedVariant
{
    std::string name;
    Outcome outcome{};
    std::vector<CheckResult> checks{};
    std::optional<std::uint32_t> rank{}; ///< from 1; tied variants share one, and a wrong one has none
    bool isTied = false;
    Estimate time{}; ///< of all its steps
    Estimate speedup{}; ///< over the ranking's basis
    std::optional<Benchmark> benchmark{};
};

struct Ranking
{
    std::vector<RankedVariant> variants; ///< the fastest first, and the wrong ones last
    std::string basis{}; ///< the workspace's first variant that is right
    std::vector<std::string> notes{};
};

/// "passed", "wrong", "crashed", …
std::string_view shortVerdict(const Outcome& outcome);
/// "W = 7", or words for the workspace's own values.
std::string titleOf(const SizeSpec& size);
/// "pairs at W = 7"
std::string titleOf(const TestResult& result);
/// "3 variants at 7 sizes: all 21 passed."
std::string describe(const TestGrid& grid);
/// Each cause of failure once, after the tests that it failed: "pairs at W = 7", or "pairs at W = 7, and 3 more".
std::vector<std::pair<std::string, std::string>> causesOf(const TestGrid& grid);
/// The winner and its speed-up, or the tie.
std::string describe(const Ranking& ranking);
/// "1", "2 (tie)", or a dash.
std::string describeRank(const RankedVariant& variant);
/// "3.41× (3.35 to 3.47)"
std::string describeSpeedup(const RankedVariant& variant);

} // namespace kiln

#pragma once

#include "core/tools/debugging/replay.h"

namespace kiln {

struct Probe
{
    SourceExpression expression;
    std::optional<std::uint32_t> visit{}; ///< from 0; absent for the last
    std::string name{}; ///< for the buffer of its values; with none, no buffer is kept

    bool operator==(const Probe&) const = default;
};

/// Chooses among the launches that can come to a probe's line.
struct ProbeMoment
{
    std::optional<std::uint32_t> launch{}, turn{}; ///< With a turn, the launch is the first unless it is given.
    std::uint64_t position = UINT64_MAX; ///< With no turn, it is the last launch before this, or else the first of all.
};

struct ProbeOutcome
{
    Outcome outcome{};
    int line = 0; ///< before which it was evaluated
    Type type{};
    StepInstance instance{};
    LaunchValues values{};
    ProbeResult result{};
};

/// A probe's own mistake goes into its outcome. With `goesBack`, the replay is about to visit those moments again.
std::vector<ProbeOutcome> runProbes(Replay& replay, Instrumenter& instrumenter, std::span<const Probe> probes,
                                    const ProbeMoment& moment, bool goesBack);

/// "8 of 16 work-items, from 0 to 15."
std::string describe(const ProbeOutcome& probe);
/// Sentences on what the values do not show.
std::vector<std::string> warningsOf(const ProbeOutcome& probe);

} // namespace kiln

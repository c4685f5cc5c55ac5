#pragma once

#include "core/building/report.h"

namespace kiln {

/// A run that reached its end, whether or not its checks passed.
struct FinishedRun
{
    RunResult result;
    std::vector<LaunchTime> times;
    Target target;
    std::uint64_t revision = 0; ///< of the document
    std::shared_ptr<const Workspace> workspace; ///< as it was run
    std::shared_ptr<const Plan> plan;
    std::vector<std::shared_ptr<const BuiltProgram>> built; ///< with the sources and headers as they were
    StepPath lastStep; ///< the step that it ran up to; empty for a whole run
    std::optional<Benchmark> benchmark; ///< `result` is then its last sample
    std::string caption; ///< of data that a search for a fault left: says what they are. They have no times.
    /// A recording has only `result`'s labels, events and host spans, and this, which says more of an event.
    std::function<std::string(std::uint32_t position)> describeRecorded{};
};

/// Moves a report's data into a run. Returns null if it has none.
std::shared_ptr<FinishedRun> takeRun(Report& report, std::uint64_t revision, std::string caption = {});

} // namespace kiln

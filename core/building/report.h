#pragma once

#include "core/devices/control.h"
#include "core/model/workspace.h"

#include <memory>

namespace kiln {

/// How far to take a job.
enum class Goal {
    Inspect, ///< read the signatures and validate the workspace, with no driver
    Build,
    Validate, ///< build, and validate the workspace
    Run,
    Bench, ///< run until the time is known
};

/// All that came of a job, however it ended.
struct Report
{
    Outcome outcome;
    std::shared_ptr<const Workspace> workspace; ///< as it was planned, with a bare file's guesses
    std::vector<ProgramInfo> programs;
    std::vector<std::string> files; ///< all that the builds read: sources, headers, SPIR-V modules and binaries
    /// Of each CUDA program: its last source's path, and its OpenCL C for people, or nothing after an error.
    std::vector<SourceFile> translations;
    bool hasSourceErrors = false; ///< so `programs` may be incomplete
    std::vector<Diagnostic> diagnostics;
    std::string log; ///< the drivers' own words
    std::optional<RunResult> result; ///< of a benchmark, its last sample
    std::shared_ptr<const Plan> plan; ///< of the result
    std::optional<Benchmark> benchmark;
    std::vector<Finding> findings;
    std::optional<Target> target; ///< of the builds
    std::vector<std::shared_ptr<const BuiltProgram>> built; ///< those that succeeded; a library is never among them
};

} // namespace kiln

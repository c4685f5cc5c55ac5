#pragma once

#include "core/devices/control.h"
#include "core/model/cuda.h"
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

/// Everything that a job produced, whether it succeeded or failed.
struct Report
{
    Outcome outcome;
    std::shared_ptr<const Workspace> workspace; ///< as it was planned, with a bare file's guesses
    std::vector<ProgramInfo> programs;
    std::vector<std::string> files; ///< all that the builds read: sources, headers, SPIR-V modules and binaries
    /// For each CUDA program: the path of its last source, and its readable OpenCL C, which is empty after an error.
    std::vector<SourceFile> translations;
    std::vector<RefusedKernel> refused; ///< the CUDA kernels that were not translated
    bool hasSourceErrors = false; ///< so `programs` may be incomplete
    std::vector<Diagnostic> diagnostics;
    std::string log; ///< the drivers' build logs
    std::optional<RunResult> result; ///< for a benchmark, the last sample
    std::shared_ptr<const Plan> plan; ///< the plan that produced `result`
    std::optional<Benchmark> benchmark;
    std::vector<Finding> findings;
    std::optional<Target> target; ///< the device that the programs were built for
    std::vector<std::shared_ptr<const BuiltProgram>> built; ///< those that succeeded; a library is never among them
};

} // namespace kiln

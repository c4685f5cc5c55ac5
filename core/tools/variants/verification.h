#pragma once

#include "core/pipeline/pipeline.h"

namespace kiln {

/// Returns a job whose run proves a variant right. Where there are variants but no checks, it runs the first, and adds
/// checks that expect its results. A failure is an Error.
Job verifyingJob(Pipeline& pipeline, const Job& job, const Target& target, const Control& control);

/// Says what stands in for the checks of a workspace that has none; otherwise it is empty. `verified` is that of
/// verifyingJob().
std::string noteOnVerification(const Workspace& workspace, const Workspace& verified);

/// Gives each variant a job, or the workspace itself if it has none. Programs that differ from the chosen variant's get
/// other names, so that a worker holds them all.
std::vector<Job> jobsOfVariants(const Job& job, const std::vector<std::string>& names);

/// Runs one of those jobs, quietly. Only a stop or a lost host throws; the report has any other failure.
Report verify(Pipeline& pipeline, const Job& job, const Target& target, const Control& control);

} // namespace kiln

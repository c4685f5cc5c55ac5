#pragma once

#include "app/cli/options.h"
#include "core/sources/job.h"

namespace kiln::cli {

/// Holds every file that the flags name as an output to the rule of `Outputs`. `job` is null for a command that has
/// none, and `alsoRead` are the files that only a build could tell.
void checkOutputs(const Options& options, const Job* job, const std::vector<std::string>& alsoRead = {});

} // namespace kiln::cli

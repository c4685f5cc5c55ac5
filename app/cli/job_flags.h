#pragma once

#include "app/cli/options.h"
#include "core/sources/job.h"

namespace kiln::cli {

/// The file, with what the flags change.
Job jobFor(const Options& options);

/// A workspace gets the same flags as the one that it is compared with.
Baseline baselineFor(Options options);

/// For --until, which takes a step's id or its place.
StepPath stepNamed(const Workspace& workspace, const std::string& name);

} // namespace kiln::cli

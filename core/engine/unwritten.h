#pragma once

#include "core/engine/sampler.h"

namespace kiln {

/// If the checks passed with zeros in a buffer that had no initial contents, runs the steps again with markers there.
/// A check whose zeros were never written then fails, and the markers stay for the viewers to show. `declared` are the
/// buffers that the run's dispatcher has.
void rejectUnwritten(const ReadyRun& run, std::span<const ResidentBuffer> declared, std::vector<CheckResult>& checks);

} // namespace kiln

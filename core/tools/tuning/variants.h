#pragma once

#include "core/model/tuning.h"
#include "core/sources/job.h"

namespace kiln {

/// Gives the workspace a variant's values. `launch` is the one whose local size is tuned, if any.
void applyVariant(Workspace& workspace, const std::vector<TuneAxis>& axes, std::optional<std::uint32_t> launch,
                  const std::vector<std::string>& values);

/// The values that the workspace has now.
std::vector<std::string> presentValues(const Workspace& workspace, const std::vector<TuneAxis>& axes,
                                       std::optional<std::uint32_t> launch);

struct Variant
{
    Job job;
    std::vector<std::string> values;
    std::string programs; ///< the same for variants that can share their builds
};

Variant variantOf(const Job& job, const std::vector<TuneAxis>& axes, std::optional<std::uint32_t> launch,
                  std::vector<std::string> values);
/// Returns the job as a variant, with no values changed.
Variant untunedOf(Job job, std::vector<std::string> values = {});

/// Returns the job with a snapshot of its sources and headers, so that saving a file does not affect a running search.
Job withFrozenSources(Job job);

} // namespace kiln

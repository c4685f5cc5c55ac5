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

/// A workspace to try.
struct Variant
{
    Job job;
    std::vector<std::string> values;
    std::string programs; ///< the same for variants that can share their builds
};

Variant variantOf(const Job& job, const std::vector<TuneAxis>& axes, std::optional<std::uint32_t> launch,
                  std::vector<std::string> values);
/// The job as it is.
Variant untunedOf(Job job, std::vector<std::string> values = {});

/// With the texts of its sources and headers as they are now, so that saving one during a search changes nothing.
Job withFrozenSources(Job job);

} // namespace kiln

#pragma once

#include "core/session/pipeline.h"

namespace kiln {

constexpr std::string_view noNanMessage = "No step turns finite data into a NaN or an infinity.";

/// Runs a job one launch at a time, up to the first that turns finite data into a NaN or an infinity. The report's
/// result has the buffers as that launch left them, or as the run did if it has no finding, and no checks. With a
/// simulator, a finding has its line too. Never throws.
Report findFirstNan(Pipeline& pipeline, const Job& job, const Target& target, const std::optional<Target>& simulator,
                    const Control& control);

} // namespace kiln

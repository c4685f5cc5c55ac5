#pragma once

#include "core/tools/tuning/variant_worker.h"

namespace kiln {

struct FinalCandidate
{
    VariantResult* result = nullptr;
    std::function<Variant()> variant;
    bool isUntuned = false; ///< it is measured even if it cannot win, so that the gain is fair
};

/// Verifies the fastest candidates again and measures them alternately on one worker, so that none gains from when or
/// where it ran. They get their new times and final ranks. After an Error, only those that failed have changed.
void remeasureFinalists(std::vector<FinalCandidate> candidates, VariantWorker& worker, const TrialOptions& options,
                        const DeviceInfo& device, const Control& control);

} // namespace kiln

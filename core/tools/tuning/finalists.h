#pragma once

#include "core/tools/tuning/variant_worker.h"

namespace kiln {

struct FinalCandidate
{
    VariantResult* result = nullptr;
    std::function<Variant()> variant;
    bool isUntuned = false; ///< it takes its turns even if it cannot win, so that the gain is a fair figure
};

/// Verifies the fastest of the entrants again and measures them by turns on one worker, so that none gains by when or
/// where it ran. They get their new times and their standings; after an Error, none has changed but those that failed.
void remeasureFinalists(std::vector<FinalCandidate> candidates, VariantWorker& worker, const TrialOptions& options,
                        const DeviceInfo& device, const Control& control);

} // namespace kiln

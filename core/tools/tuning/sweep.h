#pragma once

#include "core/building/report.h"
#include "core/model/tuning.h"
#include "core/sources/job.h"

namespace kiln {

struct SweepRequest
{
    /// Other values for some of a search's axes, or one of the workspace's variants.
    struct Setting
    {
        std::vector<TuneAxis> axes;
        std::optional<std::uint32_t> launch;
        std::vector<std::string> values;
        std::string variant{};
    };

    std::string param;
    Value values; ///< a list or a range, as in a search's space
    std::vector<Target> targets; ///< at least one
    std::vector<Setting> variants{}; ///< if there are none, each of the workspace's, or the workspace as it stands
};

/// Verifies and times each variant on each device at each value of a param. `onPoint` gets the sweep so far. Never
/// throws.
Sweep sweep(const Job& job, const SweepRequest& request, const Control& control,
            const std::function<void(const Sweep&)>& onPoint = {});

} // namespace kiln

#pragma once

#include "core/devices/targets.h"

namespace kiln {

/// Lets the caller follow, limit and stop the work. The callbacks are called on the thread that does the work.
struct Control
{
    std::stop_token stop;
    ipc::Seconds timeout{0}; ///< for each build and for the run; 0 is none
    std::function<void(const std::string&)> onActivity; ///< "Building main"
    std::function<void(const ipc::Output&)> onOutput;
    bool isInteractive = false; ///< more runs will follow, so the worker keeps what they can use
    bool keepsInputs = false; ///< The next run is likely to start from the same data, whether or not it is interactive.

    void announce(const std::string& activity) const
    {
        if (onActivity)
            onActivity(activity);
    }
};

} // namespace kiln

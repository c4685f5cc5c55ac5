#pragma once

#include "core/model/findings.h"
#include "core/model/plan.h"

#include <stop_token>

namespace kiln {

struct QueueRaces
{
    std::vector<Finding> findings; ///< one for each pair of steps and buffer, at the step that is visited later
    std::vector<std::string> gaps; ///< why not all commands were looked at
};

/// Finds commands that share memory, which one of them writes, while nothing orders them. A launch is taken to touch
/// all of each buffer that it gets.
QueueRaces findQueueRaces(const Plan& plan, const std::stop_token& stop = {});

} // namespace kiln

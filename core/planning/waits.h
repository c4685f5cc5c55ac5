#pragma once

#include "core/model/plan.h"

// Refuses waits that could never end.

namespace kiln {

/// A step can wait for the id of one that is queued before it: earlier in the list, or in a loop's turn before.
void checkOrder(std::string_view id, const StepPath& awaited, const StepPath& waiting);

/// Goes through the run as the host would. Refuses a user event that is never signalled, a signal that waits for what
/// a later one holds back, and more held commands than a driver takes.
void checkUserEvents(const Plan& plan);

} // namespace kiln

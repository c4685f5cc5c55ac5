#pragma once

#include "core/planning/planner.h"

namespace kiln {

/// Gives a layout the type and the shape that it lacks (an empty name, no axes), as far as the file tells them.
void completeFromFile(BufferLayout& layout, const Init::File& form, const PlanContext& context);

/// Checks that the file fits the buffer, and adds it to the run's files.
Generator::Array planFile(const Init::File& form, const BufferLayout& layout, const std::string& place,
                          const PlanContext& context, PreparedRun& run);

} // namespace kiln

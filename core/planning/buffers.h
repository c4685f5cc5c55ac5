#pragma once

#include "core/planning/planner.h"

namespace kiln {

/// Resolves each buffer's type, shape and initial contents, and checks that the device can hold them.
void planBuffers(const PlanContext& context, PreparedRun& run);

/// `place` is where the worker will say that an element went wrong.
Generator planGenerator(const Init& init, const BufferLayout& layout, const std::string& place,
                        const PlanContext& context, PreparedRun& run);

} // namespace kiln

#pragma once

#include "core/model/plan.h"

namespace kiln {

/// Fills `float` or `double` elements from `start + i * step`, in any order of the operands, in a single loop: that is
/// every range and the most common expression. Returns false for any other formula or type, and for huge values.
bool fillLinear(const Generator::Formula& formula, const Type& type, std::uint64_t first, std::uint64_t count,
                std::byte* out);

} // namespace kiln

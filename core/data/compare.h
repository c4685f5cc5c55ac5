#pragma once

#include "core/model/results.h"

#include <span>

namespace kiln {

/// Adds the next elements of a buffer to a check's result. NaN matches NaN, and padding is ignored.
void compare(const Type& type, std::span<const std::byte> actual, std::span<const std::byte> expected,
             const Tolerance& tolerance, CheckResult& result);

struct RelativeTolerances
{
    double ofHalf = 0, ofFloat = 0, ofDouble = 0;
};

/// What two correct variants may differ by, where no check says.
constexpr RelativeTolerances variantTolerances{1e-2, 1e-4, 1e-10};

/// The tolerance of the buffer's least precise floating type: none for integers, one step for normalised pixels.
Tolerance toleranceByType(const BufferLayout& layout, const RelativeTolerances& relative);

} // namespace kiln

#pragma once

#include "core/model/results.h"

#include <span>

namespace kiln {

/// Adds the next elements of a buffer to a check's result. NaN matches NaN, and padding is ignored.
void compare(const Type& type, std::span<const std::byte> actual, std::span<const std::byte> expected,
             const Tolerance& tolerance, CheckResult& result);

} // namespace kiln

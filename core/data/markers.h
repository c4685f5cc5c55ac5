#pragma once

#include "core/model/results.h"

#include <span>

// A buffer that starts as markers in place of zeros shows afterwards which of its numbers nothing wrote.

namespace kiln {

bool hasZeros(const Type& type, std::span<const std::byte> elements);

/// One element. Its floats are small, so that a kernel which reads them is unlikely to go astray.
Bytes markerOf(const Type& type);

/// Turns the markers that a check does not expect back into zeros, and counts their elements as mismatches.
void unmark(const CheckPlan& check, std::span<std::byte> actual, std::span<const std::byte> expected,
            CheckResult& unwritten);

} // namespace kiln

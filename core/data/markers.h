#pragma once

#include "core/model/results.h"

#include <span>

// A buffer that starts as markers in place of zeros shows afterwards which of its numbers nothing wrote.

namespace kiln {

bool hasZeros(const Type& type, std::span<const std::byte> elements);

/// One element. Its floats are small, so that a kernel which reads them is unlikely to go astray.
Bytes markerOf(const Type& type);

/// Counts the elements as mismatches where a zero would pass and the number does not, and makes those numbers zeros
/// again. Returns false if it saw neither a marker nor a number that must not be zero, as in sums that all cancel.
bool unmark(const CheckPlan& check, std::span<std::byte> actual, std::span<const std::byte> expected,
            CheckResult& unwritten);

} // namespace kiln

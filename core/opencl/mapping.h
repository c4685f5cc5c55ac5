#pragma once

#include "core/opencl/queue.h"

namespace kiln::cl {

/// Maps some bytes of a buffer, but not of an image, for reading, until the last copy of the pointer is destroyed. A
/// CPU device copies nothing. The queue must outlive the result.
std::shared_ptr<std::byte> mapForReading(const Queue& queue, const Memory& memory, std::size_t offset,
                                         std::size_t bytes);

/// Maps all of a buffer for writing, and unmaps it with its contents as they were.
void touchWhole(const Queue& queue, const Memory& memory);

/// Allocates host memory that a GPU writes to several times faster than to any other. Allocating is slow, so keep it.
std::shared_ptr<std::byte> allocatePinned(const Context& context, const Queue& queue, std::size_t bytes);

} // namespace kiln::cl

#pragma once

#include "core/opencl/queue.h"

namespace kiln::cl {

/// Some bytes of a buffer, for reading, until the last copy of the pointer goes. A CPU device copies nothing. Not for
/// an image. The queue must outlive the result.
std::shared_ptr<std::byte> mapForReading(const Queue& queue, const Memory& memory, std::size_t offset,
                                         std::size_t bytes);

/// Maps all of a buffer for writing, and unmaps it with its contents as they were.
void touchWhole(const Queue& queue, const Memory& memory);

/// Host memory that a GPU writes to several times faster than to any other. It is slow to get, so keep it.
std::shared_ptr<std::byte> allocatePinned(const Context& context, const Queue& queue, std::size_t bytes);

} // namespace kiln::cl

#pragma once

#include "core/data/content_store.h"
#include "core/engine/device_state.h"
#include "core/engine/recorder.h"

namespace kiln {

/// The element that the device can fill a buffer with in place of a transfer; null if there is none.
const Bytes* fillPattern(const Plan& plan, std::uint32_t buffer);

/// Whether any part of a buffer has an init of its own.
bool isOverlaid(const Plan& plan, std::uint32_t buffer);

/// Writes the inits of all buffers, or only of `root` and its sub-buffers.
void writeInitialContents(const cl::Queue& queue, const Plan& plan, std::span<const ResidentBuffer> buffers,
                          ContentStore& contents, Recorder& recorder, std::optional<std::uint32_t> root = {});

} // namespace kiln

#pragma once

#include "core/engine/device_state.h"

namespace kiln {

/// Gives the device a buffer for each of the plan's, with no contents yet, and makes the plan its own. Earlier
/// allocations are reused where the sizes fit, and the rest are freed first.
///
/// With `keepsPrevious`, the last whole run's outputs become `device.previous`, if all fits in half the memory.
/// With `isGuarded`, each buffer that the device has room for gets guards, which have yet to be armed.
void allocate(DeviceState& device, const Plan& plan, bool keepsPrevious, bool isGuarded);

/// Whether both plans can use the same buffers with the same initial contents.
bool haveSameBuffers(const Plan& a, const Plan& b);

/// Buffers for a second plan, beside the device's own.
std::vector<ResidentBuffer> allocateApart(const cl::Context& context, const Plan& plan);

} // namespace kiln

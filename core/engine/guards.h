#pragma once

#include "core/engine/device_state.h"

namespace kiln {

/// The size of the guard at each end of each of a plan's buffers; 0 for a buffer that gets none.
std::vector<std::size_t> guardSizes(const Plan& plan, const cl::Device& device);

/// Keeps known bytes on both sides of a run's buffers, in order to detect a write just outside a buffer.
class Guards
{
public:
    /// Writes the guards that are not known to be intact. The device and the buffers must outlive this object.
    Guards(DeviceState& device, std::span<const ResidentBuffer> buffers);

    /// A finding for each buffer that is hit for the first time. `holders` give the buffers' present names.
    std::vector<Finding> inspect(std::span<const std::uint32_t> holders);
    /// Lets the next run skip writing the guards that were not hit. Call it after inspect(), if no launch follows.
    void markIntact();

private:
    /// Reads the guards of as many of `positions` as fit the device's pinned block, and returns their number.
    std::size_t fetch(std::span<const std::uint32_t> positions);

    DeviceState& m_device;
    std::span<const ResidentBuffer> m_buffers;
    std::vector<std::uint32_t> m_watched; ///< the positions of the buffers whose guards are not yet hit
};

} // namespace kiln

#pragma once

#include "core/engine/device_state.h"

namespace kiln {

/// The size of the guard at each end of each of a plan's buffers; 0 for a buffer that gets none.
std::vector<std::size_t> guardSizes(const Plan& plan, const cl::Device& device);

/// Known bytes on both sides of a run's buffers, which a write just outside one changes.
class Guards
{
public:
    /// Writes those guards that are not as they should be. The device and the buffers must outlive this.
    Guards(DeviceState& device, std::span<const ResidentBuffer> buffers);

    /// A finding for each buffer that is hit for the first time. `holders` give the buffers' present names.
    std::vector<Finding> inspect(std::span<const std::uint32_t> holders);
    /// After the last inspect(), when no launch follows: the next run need not write the guards that were not hit.
    void markIntact();

private:
    /// Reads the guards of as many of `positions` as fit the device's pinned block, and returns their number.
    std::size_t fetch(std::span<const std::uint32_t> positions);

    DeviceState& m_device;
    std::span<const ResidentBuffer> m_buffers;
    std::vector<std::uint32_t> m_watched; ///< the positions of those not yet hit
};

} // namespace kiln

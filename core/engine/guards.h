#pragma once

#include "core/engine/device_state.h"

namespace kiln {

/// At each end of a buffer: more than a row of most images, and a multiple of every device's alignment.
constexpr std::size_t guardBytes = std::size_t{64} << 10;

/// Known bytes on both sides of a run's buffers, which a write just outside one changes.
class Guards
{
public:
    /// Writes those guards that are not as they should be. The device and the buffers must outlive this.
    Guards(DeviceState& device, std::span<const ResidentBuffer> buffers);

    /// A finding for each buffer that is hit for the first time. `holders` give the buffers' present names.
    std::vector<Finding> inspect(std::span<const std::uint32_t> holders);
    /// After the last inspect(), when no launch follows: the next run need not write the guards that were not hit.
    void vouch();

private:
    DeviceState& m_device;
    std::span<const ResidentBuffer> m_buffers;
    std::vector<std::uint32_t> m_watched; ///< the positions of those not yet hit
};

} // namespace kiln

#pragma once

#include "core/engine/device_state.h"

namespace kiln {

/// At each end of a buffer: more than a row of most images, and a multiple of every device's alignment.
constexpr std::size_t guardBytes = std::size_t{64} << 10;

/// Known bytes on both sides of a run's buffers, which a write just outside one changes.
class Guards
{
public:
    /// Writes the guards of those buffers that have them. The queue and the buffers must outlive this.
    Guards(const cl::Queue& queue, std::span<const ResidentBuffer> buffers);

    /// A finding for each buffer that is hit for the first time. `holders` give the buffers' present names.
    std::vector<Finding> inspect(std::span<const std::uint32_t> holders);

private:
    const cl::Queue& m_queue;
    std::span<const ResidentBuffer> m_buffers;
    std::map<std::uint32_t, Bytes> m_patterns; ///< by position, of those not yet hit
};

} // namespace kiln

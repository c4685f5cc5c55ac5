#pragma once

#include "core/data/content_store.h"
#include "core/engine/device_state.h"

namespace kiln {

/// Puts a plan's buffers back as they began, so that every sample starts from the same data.
///
/// Inputs are left alone, since writing them would stir the caches. A kernel can cast `const` away, though, so each is
/// compared once with what it was.
class Restorer
{
public:
    /// `buffers` must hold their initial contents and outlive this object.
    Restorer(const DeviceState& device, const Plan& plan, std::span<const ResidentBuffer> buffers,
             ContentStore& contents);

    /// Call this after the steps have run once. Copies on the device may use up to `room` bytes, and reduce it.
    void learn(std::uint64_t& room);
    /// Restores only what a step can read. Writing the rest would leave the caches dirty, which slows the next kernel.
    void restoreWhatIsRead() const { restore(false); }
    bool leavesSomeOut() const;
    void restoreAll() const { restore(true); }
    /// Reads all inputs, and returns the positions of those that no longer hold their initial contents.
    std::vector<std::uint32_t> changedInputs() const;

private:
    struct Root
    {
        std::uint32_t index = 0;
        std::optional<std::size_t> hash; ///< of an input's initial contents
        std::optional<cl::Memory> copy;
    };

    void restore(bool isWhole) const;
    bool isIntact(const Root& root) const;
    void write(std::uint32_t index) const;

    const DeviceState& m_device;
    const Plan& m_plan;
    std::span<const ResidentBuffer> m_buffers;
    ContentStore& m_contents;
    std::vector<Root> m_roots; ///< all but sub-buffers; after learn(), only those that change
    std::vector<Root> m_inputs; ///< the roots that learn() removed from m_roots
};

} // namespace kiln

#include "core/engine/restorer.h"

#include "core/engine/initial_contents.h"

#include <utility>

namespace kiln {

Restorer::Restorer(const DeviceState& device, const Plan& plan, std::span<const ResidentBuffer> buffers,
                   ContentStore& contents)
    : m_device(device)
    , m_plan(plan)
    , m_buffers(buffers)
    , m_contents(contents)
{
    for (std::uint32_t i = 0; i < plan.buffers.size(); ++i) {
        const BufferPlan& buffer = plan.buffers[i];
        if (!buffer.parent && buffer.layout.bytes() > 0)
            m_roots.push_back({i, buffer.isOutput ? std::nullopt : std::optional(hashOf(device.queue, buffers[i]))});
    }
}

bool Restorer::isIntact(const Root& root) const
{
    return root.hash && root.hash == hashOf(m_device.queue, m_buffers[root.index]);
}

std::vector<std::uint32_t> Restorer::changedInputs() const
{
    std::vector<std::uint32_t> changed;
    for (const auto* roots : {&m_roots, &m_inputs}) {
        for (const Root& root : *roots) {
            if (root.hash && !isIntact(root))
                changed.push_back(root.index);
        }
    }
    return changed;
}

void Restorer::learn(std::uint64_t& room)
{
    for (Root& root : std::exchange(m_roots, {}))
        (isIntact(root) ? m_inputs : m_roots).push_back(std::move(root));
    for (Root& root : m_roots) {
        const cl::Memory& memory = m_buffers[root.index].memory;
        if (memory.bytes() > room || (fillPattern(m_plan, root.index) && !isOverlaid(m_plan, root.index)))
            continue;
        room -= memory.bytes();
        write(root.index);
        root.copy = memory.pointer() ? cl::Memory::svm(m_device.context, memory.bytes(), false)
                                     : cl::Memory::buffer(m_device.context, memory.bytes());
        m_device.queue.copy(memory, *root.copy).wait();
    }
}

void Restorer::write(std::uint32_t index) const
{
    Recorder unused({});
    writeInitialContents(m_device.queue, m_plan, m_buffers, m_contents, unused, index);
}

bool Restorer::leavesSomeOut() const
{
    return std::ranges::any_of(m_roots, [&](const Root& root) { return !m_plan.buffers[root.index].isRead; });
}

void Restorer::restore(bool isWhole) const
{
    for (const Root& root : m_roots) {
        if (!isWhole && !m_plan.buffers[root.index].isRead)
            continue;
        if (root.copy)
            m_device.queue.copy(*root.copy, m_buffers[root.index].memory);
        else
            write(root.index);
    }
    m_device.queue.finish();
}

} // namespace kiln

#pragma once

#include "core/os/clocks.h"

#include <algorithm>
#include <cstdint>

namespace kiln::plugin {

/// Oclgrind reports races between work-groups only at a launch's end, and holds each new one against all that it has.
/// With thousands, that end never comes. This tells it by one thread's processor time: filing a group's accesses
/// begins to take far longer than running the group.
class RaceOverloadDetector
{
public:
    void beginGroup(std::uint64_t items)
    {
        m_itemsLeft = items;
        m_began = now();
    }

    void endItem()
    {
        if (--m_itemsLeft == 0)
            m_ran = now();
    }

    /// After Oclgrind has filed the group. Tells whether races have piled up.
    bool endGroup()
    {
        m_slowGroups = now() - m_ran > std::max(8 * (m_ran - m_began), 0.02) ? m_slowGroups + 1 : 0;
        return m_slowGroups >= 4;
    }

private:
    static double now() { return 1e-9 * os::threadProcessorTime(); }

    std::uint64_t m_itemsLeft = 0;
    double m_began = 0, m_ran = 0;
    int m_slowGroups = 0;
};

} // namespace kiln::plugin

#pragma once

#include "core/os/clocks.h"

#include <algorithm>
#include <cstdint>

namespace kiln::plugin {

/// Detects a launch with too many races between work-groups. Oclgrind compares each new race with all earlier ones and
/// reports them only when the launch ends, so with thousands it never finishes. The symptom is that recording a group's
/// accesses takes far more processor time than running the group.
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

    /// Call this after Oclgrind has recorded the group's accesses. Returns whether there are too many races.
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

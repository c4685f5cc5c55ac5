#pragma once

#include "core/planning/planner.h"

namespace kiln {

/// Marks the buffers that swaps and copies make outputs, and refuses swaps of different kinds of memory.
void bindTransfers(Plan& plan);

/// Follows the names through the swaps, and checks each copy and reset against the buffers that have the names then.
class NameTracker
{
public:
    explicit NameTracker(PreparedRun& run);

    /// Any step but a launch.
    void take(const PlanStep& step);
    /// Under the names that they have now.
    std::vector<BufferLayout> layouts() const;

private:
    const BufferPlan& holderOf(std::uint32_t name) const { return m_run.plan.buffers[m_holders[name]]; }
    void checkCopy(const PlanStep::Copy& copy, const std::string& place);
    void moves(const PlanStep& step, std::uint32_t name);

    PreparedRun& m_run;
    std::vector<std::uint32_t> m_holders; ///< of each name
    std::vector<bool> m_isSeen; ///< by label
};

} // namespace kiln

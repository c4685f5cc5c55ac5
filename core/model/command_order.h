#pragma once

#include "core/model/plan.h"

#include <deque>

namespace kiln {

/// One turn of a step that is neither a loop nor a swap.
struct Command
{
    const PlanStep* step = nullptr;
    std::vector<Number> counters;
    std::uint32_t turn = 0;
    std::vector<std::uint32_t> holders; ///< for each name, the position of the buffer that has it
};

/// Gives a plan's commands in an order that one queue can run them in: the file's, but what waits for a user event
/// comes after its signal. Signals themselves are left out.
class CommandOrder
{
public:
    /// The plan must outlive this.
    explicit CommandOrder(const Plan& plan);

    std::optional<Command> next();
    /// After the swaps so far, which at the end are all.
    const std::vector<std::uint32_t>& holders() const { return m_holders; }

private:
    struct Loop
    {
        const std::vector<PlanStep>* steps = nullptr;
        std::size_t position = 0;
        std::uint64_t turns = 1;
    };

    std::optional<Command> nextInFile();
    bool mustWait(const PlanStep& step) const;

    const Plan& m_plan;
    std::vector<Loop> m_loops;
    std::vector<Number> m_counters;
    std::vector<std::uint32_t> m_holders;
    std::vector<std::uint32_t> m_turns; ///< by label
    std::deque<Command> m_held, m_released;
    std::map<std::uint32_t, const PlanStep*> m_heldSteps; ///< by label
};

/// The buffers, by name, that a command may write.
std::vector<std::uint32_t> buffersWrittenBy(const Plan& plan, const PlanStep& step);

} // namespace kiln

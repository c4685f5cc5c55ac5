#pragma once

#include "core/model/plan.h"

#include <deque>

// The one walker of plans. It unrolls the loops, follows the swaps, and knows what user events hold back.

namespace kiln {

/// One turn of a step that is neither a loop nor a swap.
struct Command
{
    const PlanStep* step = nullptr;
    std::vector<Number> counters;
    std::uint32_t turn = 0;
    std::vector<std::uint32_t> holders; ///< for each name, the position of the buffer that has it
    bool followsSwap = false; ///< the holders may differ from those of the command that was queued before it
    /// The label of the last user event that must be signalled before it can start, unless all have been.
    std::optional<std::uint32_t> heldBy{};
};

/// Gives a plan's commands in the order that the host queues them.
class PlanWalker
{
public:
    /// Whether a command on an out-of-order queue gets past a held one. Drivers may run such a queue in order.
    enum class Overtaking { No, Yes };

    /// The plan must outlive this.
    explicit PlanWalker(const Plan& plan, Overtaking overtaking = Overtaking::No);

    /// Gives null at the end. The command is valid until the next call.
    const Command* next();
    /// Gives the holders after the swaps so far, which at the end are all.
    const std::vector<std::uint32_t>& holders() const { return m_command.holders; }
    /// Tells whether the step with this label has been given yet.
    bool hasReached(std::uint32_t label) const { return m_turns[label] > 0; }

private:
    struct Loop
    {
        const std::vector<PlanStep>* steps = nullptr;
        std::size_t position = 0;
        std::uint64_t turn = 0, turns = 1;
    };

    /// How many user events must be signalled before a queue's commands so far can end, and its last barrier.
    struct QueueNeeds
    {
        std::uint32_t all = 0, barrier = 0;
    };

    bool advance();
    void followWaits();

    const Plan* m_plan;
    Overtaking m_overtaking;
    Command m_command;
    std::vector<Loop> m_loops;
    std::vector<std::uint32_t> m_turns; ///< by label
    /// The labels of the user events, in the order of their signals. So what holds a command back is one number: how
    /// many of these it needs.
    std::vector<std::uint32_t> m_userEvents;
    std::uint32_t m_signalled = 0;
    std::vector<std::uint32_t> m_labelNeeds; ///< of each step's latest turn
    std::vector<QueueNeeds> m_queueNeeds;
};

/// Gives a plan's commands in an order that one queue can run them in: the host's, except that what a user event holds
/// back comes after its signal. Signals themselves are left out.
class CommandOrder
{
public:
    /// The plan must outlive this.
    explicit CommandOrder(const Plan& plan)
        : m_walker(plan, PlanWalker::Overtaking::Yes)
    {
    }

    std::optional<Command> next();
    const std::vector<std::uint32_t>& holders() const { return m_walker.holders(); }

private:
    PlanWalker m_walker;
    std::map<std::uint32_t, std::deque<Command>> m_held; ///< by the user event that releases them
    std::deque<Command> m_released;
};

/// Gives the holders before any swap.
std::vector<std::uint32_t> firstHolders(const Plan& plan);
/// Gives the buffers' layouts under the names that they have after all swaps.
std::vector<BufferLayout> layoutsUnder(const Plan& plan, std::span<const std::uint32_t> holders);

} // namespace kiln

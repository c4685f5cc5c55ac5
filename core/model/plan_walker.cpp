#include "core/model/plan_walker.h"

#include <numeric>
#include <utility>

namespace kiln {

PlanWalker::PlanWalker(const Plan& plan, Overtaking overtaking)
    : m_plan(&plan)
    , m_overtaking(overtaking)
    , m_command{.holders = firstHolders(plan)}
    , m_loops{{&plan.steps}}
    , m_turns(plan.labels.size())
{
    const auto count = std::ranges::count(plan.labels, EventKind::Signal, &EventLabel::kind);
    if (count == 0)
        return;
    PlanWalker ahead = *this;
    while (std::ssize(m_userEvents) < count && ahead.advance()) {
        if (ahead.m_command.step->is<PlanStep::Signal>() && ahead.m_command.turn == 0)
            m_userEvents.push_back(ahead.m_command.step->label);
    }
    for (std::uint32_t label = 0; label < plan.labels.size(); ++label) {
        if (plan.labels[label].kind == EventKind::Signal && !ahead.hasReached(label))
            m_userEvents.push_back(label); // It is never signalled, so it comes last.
    }
    m_labelNeeds.resize(plan.labels.size());
    m_queueNeeds.resize(plan.queues.size());
    for (std::uint32_t i = 0; i < m_userEvents.size(); ++i)
        m_labelNeeds[m_userEvents[i]] = i + 1;
}

const Command* PlanWalker::next()
{
    if (!advance())
        return nullptr;
    if (!m_userEvents.empty())
        followWaits();
    return &m_command;
}

bool PlanWalker::advance()
{
    m_command.followsSwap = false;
    for (;;) {
        Loop& loop = m_loops.back();
        if (loop.position == loop.steps->size()) {
            if (m_loops.size() == 1)
                return false;
            loop.position = 0;
            m_command.counters.back() = ++loop.turn;
            if (loop.turn == loop.turns) {
                m_loops.pop_back();
                m_command.counters.pop_back();
            }
            continue;
        }
        const PlanStep& step = (*loop.steps)[loop.position++];
        if (const auto* swap = std::get_if<PlanStep::Swap>(&step.action)) {
            std::swap(m_command.holders[swap->first], m_command.holders[swap->second]);
            m_command.followsSwap = true;
        } else if (const auto* repeat = std::get_if<PlanStep::Repeat>(&step.action)) {
            if (const std::uint64_t turns = repeat->turns(m_command.counters); turns > 0) {
                m_loops.push_back({.steps = &repeat->steps, .turns = turns});
                m_command.counters.emplace_back(0);
            }
        } else {
            m_command.step = &step;
            m_command.turn = m_turns[step.label]++;
            return true;
        }
    }
}

void PlanWalker::followWaits()
{
    const PlanStep& step = *m_command.step;
    const EventLabel& label = m_plan->labels[step.label];
    std::uint32_t needs = 0;
    for (const std::uint32_t awaited : label.after)
        needs = std::max(needs, m_labelNeeds[awaited]);
    if (label.kind != EventKind::Signal) {
        QueueNeeds& queue = m_queueNeeds[step.queue];
        const bool overtakes = m_overtaking == Overtaking::Yes && m_plan->queues[step.queue].isOutOfOrder
                            && !(isFence(label.kind) && label.after.empty());
        needs = m_labelNeeds[step.label] = std::max(needs, overtakes ? queue.barrier : queue.all);
        queue.all = std::max(queue.all, needs);
        if (label.kind == EventKind::Barrier)
            queue.barrier = needs;
    }
    m_command.heldBy = needs > m_signalled ? std::optional(m_userEvents[needs - 1]) : std::nullopt;
    if (label.kind == EventKind::Signal && m_command.turn == 0)
        ++m_signalled;
}

std::optional<Command> CommandOrder::next()
{
    while (m_released.empty()) {
        const Command* command = m_walker.next();
        if (!command)
            return {};
        if (command->step->is<PlanStep::Signal>())
            m_released.swap(m_held[command->step->label]);
        else if (command->heldBy)
            m_held[*command->heldBy].push_back(*command);
        else
            return *command;
    }
    Command command = std::move(m_released.front());
    m_released.pop_front();
    return command;
}

std::vector<std::uint32_t> firstHolders(const Plan& plan)
{
    std::vector<std::uint32_t> holders(plan.buffers.size());
    std::iota(holders.begin(), holders.end(), 0);
    return holders;
}

std::vector<BufferLayout> layoutsUnder(const Plan& plan, std::span<const std::uint32_t> holders)
{
    std::vector<BufferLayout> layouts;
    for (std::size_t name = 0; name < holders.size(); ++name)
        layouts.emplace_back(plan.buffers[holders[name]].layout).name = plan.buffers[name].layout.name;
    return layouts;
}

} // namespace kiln

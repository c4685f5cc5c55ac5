#include "core/model/command_order.h"

#include "core/model/text.h"

#include <numeric>
#include <utility>

namespace kiln {

CommandOrder::CommandOrder(const Plan& plan)
    : m_plan(plan)
    , m_loops{{&plan.steps}}
    , m_holders(plan.buffers.size())
    , m_turns(plan.labels.size())
{
    std::iota(m_holders.begin(), m_holders.end(), 0);
}

std::optional<Command> CommandOrder::nextInFile()
{
    for (;;) {
        Loop& loop = m_loops.back();
        if (loop.position == loop.steps->size()) {
            if (m_loops.size() == 1)
                return {};
            loop.position = 0;
            m_counters.back() = m_counters.back().toSize() + 1;
            if (m_counters.back().toSize() == loop.turns) {
                m_loops.pop_back();
                m_counters.pop_back();
            }
            continue;
        }
        const PlanStep& step = (*loop.steps)[loop.position++];
        if (const auto* swap = std::get_if<PlanStep::Swap>(&step.action)) {
            std::swap(m_holders[swap->first], m_holders[swap->second]);
        } else if (const auto* repeat = std::get_if<PlanStep::Repeat>(&step.action)) {
            if (const std::uint64_t turns = repeat->count.evaluate(m_counters).toSize(); turns > 0) {
                m_loops.push_back({&repeat->steps, 0, turns});
                m_counters.emplace_back(0);
            }
        } else {
            return Command{&step, m_counters, m_turns[step.label]++, m_holders};
        }
    }
}

bool CommandOrder::mustWait(const PlanStep& step) const
{
    const std::vector<std::uint32_t>& after = m_plan.labels[step.label].after;
    const auto isPending = [&](std::uint32_t label) {
        return m_plan.labels[label].kind == EventKind::Signal ? m_turns[label] == 0 : m_heldSteps.contains(label);
    };
    const EventKind kind = m_plan.labels[step.label].kind;
    const bool waitsForAll = !m_plan.queues[step.queue].isOutOfOrder
                          || (after.empty() && (kind == EventKind::Barrier || kind == EventKind::Marker));
    const auto blocks = [&](const auto& held) {
        return held.second->queue == step.queue
            && (waitsForAll || std::holds_alternative<PlanStep::Barrier>(held.second->action));
    };
    return std::ranges::any_of(after, isPending) || std::ranges::any_of(m_heldSteps, blocks);
}

std::optional<Command> CommandOrder::next()
{
    for (;;) {
        std::optional<Command> command;
        if (m_released.empty()) {
            command = nextInFile();
        } else {
            command = std::move(m_released.front());
            m_released.pop_front();
        }
        if (!command)
            return {};
        if (std::holds_alternative<PlanStep::Signal>(command->step->action)) {
            m_released = std::exchange(m_held, {});
            m_heldSteps.clear();
        } else if (mustWait(*command->step)) {
            m_heldSteps[command->step->label] = command->step;
            m_held.push_back(std::move(*command));
        } else {
            return command;
        }
    }
}

std::vector<std::uint32_t> buffersWrittenBy(const Plan& plan, const PlanStep& step)
{
    if (const auto* copy = std::get_if<PlanStep::Copy>(&step.action))
        return {copy->to};
    if (const auto* reset = std::get_if<PlanStep::Reset>(&step.action))
        return {reset->buffer};
    std::vector<std::uint32_t> written;
    if (const auto* launch = std::get_if<PlanStep::Launch>(&step.action)) {
        for (const ArgumentPlan& argument : plan.launches[launch->index].arguments) {
            const auto* buffer = std::get_if<ArgumentPlan::Buffer>(&argument.form);
            if (buffer && buffer->isWritten && !contains(written, buffer->index))
                written.push_back(buffer->index);
        }
    }
    return written;
}

} // namespace kiln

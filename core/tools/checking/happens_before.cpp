#include "core/tools/checking/happens_before.h"

#include <utility>

namespace kiln {
namespace {

void joinClocks(HappensBefore::Clock& into, const HappensBefore::Clock& other)
{
    into.resize(std::max(into.size(), other.size()));
    for (std::size_t chain = 0; chain < other.size(); ++chain)
        into[chain] = std::max(into[chain], other[chain]);
}

} // namespace

HappensBefore::HappensBefore(const Plan& plan)
    : m_plan(plan)
    , m_queues(plan.queues.size())
    , m_lengths(plan.queues.size())
    , m_latest(plan.labels.size())
    , m_isAwaited(plan.labels.size())
    , m_host(std::make_shared<Clock>())
{
    for (std::size_t label = 0; label < plan.labels.size(); ++label) {
        if (plan.labels[label].kind == EventKind::Signal)
            m_latest[label] = std::make_shared<Clock>();
        for (const std::uint32_t awaited : plan.labels[label].after)
            m_isAwaited[awaited] = true;
    }
}

void HappensBefore::add(const Command& command, Visitor visit)
{
    const PlanStep& step = *command.step;
    Queued queued{.step = &step, .host = m_host, .visit = std::move(visit)};
    for (const std::uint32_t awaited : m_plan.labels[step.label].after) {
        if (m_latest[awaited])
            queued.waits.push_back(m_latest[awaited]);
    }
    if (step.is<PlanStep::Signal>())
        return signal(step.label, queued.waits);
    if (m_isAwaited[step.label])
        queued.own = m_latest[step.label] = std::make_shared<Clock>();
    if (command.heldBy)
        m_held[*command.heldBy].push_back(std::move(queued));
    else
        order(queued);
}

// The host waits at a signal, so all that it queues later follows what it has waited for.
void HappensBefore::signal(std::uint32_t label, const std::vector<Ending>& waits)
{
    const Ending event = std::exchange(m_latest[label], nullptr);
    if (!event)
        return;
    *event = *m_host;
    for (const Ending& wait : waits)
        joinClocks(*event, *wait);
    m_host = event;
    for (const Queued& command : std::exchange(m_held[label], {}))
        order(command);
}

void HappensBefore::order(const Queued& command)
{
    const PlanStep& step = *command.step;
    const EventKind kind = m_plan.labels[step.label].kind;
    QueueClocks& queue = m_queues[step.queue];
    const bool isInOrder = !m_plan.queues[step.queue].isOutOfOrder;
    Clock clock = isInOrder || (isFence(kind) && command.waits.empty()) ? queue.all : queue.barrier;
    joinClocks(clock, *command.host);
    for (const Ending& wait : command.waits)
        joinClocks(clock, *wait);

    const bool hasOwnChain = !isInOrder && command.own;
    const std::uint32_t chain = hasOwnChain ? chainAfter(clock) : step.queue;
    command.visit({chain, m_lengths[chain]++}, clock);

    if (kind == EventKind::Barrier)
        queue.barrier = clock;
    clock.resize(std::max<std::size_t>(clock.size(), chain + 1));
    clock[chain] = m_lengths[chain];
    joinClocks(queue.all, clock);
    if (command.own)
        *command.own = std::move(clock);
}

std::uint32_t HappensBefore::chainAfter(const Clock& start)
{
    for (std::size_t chain = m_queues.size(); chain < start.size(); ++chain) {
        if (start[chain] == m_lengths[chain])
            return static_cast<std::uint32_t>(chain);
    }
    m_lengths.push_back(0);
    return static_cast<std::uint32_t>(m_lengths.size() - 1);
}

} // namespace kiln

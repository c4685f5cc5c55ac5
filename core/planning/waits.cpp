#include "core/planning/waits.h"

#include "core/model/error.h"
#include "core/model/limits.h"
#include "core/model/text.h"

#include <set>

namespace kiln {
namespace {

/// {1, 0} for "steps[1].steps[0]".
std::vector<std::size_t> pathOf(const std::string& place)
{
    std::vector<std::size_t> path;
    for (const std::string& part : split(place, '.'))
        path.push_back(std::stoull(part.substr(part.find('[') + 1)));
    return path;
}

/// The labels of user events.
using Gates = std::set<std::uint32_t>;

class GateWalk
{
public:
    explicit GateWalk(const Plan& plan)
        : m_plan(plan)
        , m_ofLabel(plan.labels.size())
        , m_ofQueue(plan.queues.size())
        , m_isSignalled(plan.labels.size())
    {
    }

    void take(const PlanStep& step)
    {
        if (std::holds_alternative<PlanStep::Swap>(step.action))
            return;
        const EventLabel& label = m_plan.labels[step.label];
        for (const std::uint32_t awaited : label.after) {
            if (m_plan.labels[awaited].kind == EventKind::Signal && !m_isSignalled[awaited])
                m_pending.try_emplace(awaited, label.place);
        }
        if (label.kind == EventKind::Signal)
            return signal(step.label);
        if (m_pending.empty())
            return;
        if (++m_held > limits::heldCommands)
            at(label.place, [&] {
                refuse("More than the limit of {} commands are queued before {} is signalled. Signal it earlier.",
                       formatCount(limits::heldCommands), nameOf(m_pending.begin()->first));
            });
        hold(step);
    }

    void finish() const
    {
        if (m_pending.empty())
            return;
        at(joinPlace(m_pending.begin()->second, "after"), [&] {
            refuse("The wait for {} would never end: its signal is in a loop with no turns.",
                   nameOf(m_pending.begin()->first));
        });
    }

private:
    std::string nameOf(std::uint32_t label) const { return inQuotes(m_plan.labels[label].name); }

    Gates awaitedBy(std::uint32_t label) const
    {
        Gates gates;
        for (const std::uint32_t awaited : m_plan.labels[label].after) {
            gates.insert(m_ofLabel[awaited].begin(), m_ofLabel[awaited].end());
            gates.insert(awaited);
        }
        std::erase_if(gates, [&](std::uint32_t gate) { return !m_pending.contains(gate); });
        return gates;
    }

    void hold(const PlanStep& step)
    {
        // Drivers may run an out-of-order queue in order, so all that follows on a queue counts as held back.
        m_ofQueue[step.queue].merge(awaitedBy(step.label));
        m_ofLabel[step.label] = m_ofQueue[step.queue];
    }

    void signal(std::uint32_t label)
    {
        if (const Gates gates = awaitedBy(label); !gates.empty() && !m_isSignalled[label])
            at(joinPlace(m_plan.labels[label].place, "after"), [&] {
                refuse(
                    "This wait would never end: the host waits here to signal {}, for work that {} still holds back.",
                    nameOf(label), nameOf(*gates.begin()));
            });
        m_isSignalled[label] = true;
        m_pending.erase(label);
        if (m_pending.empty())
            m_held = 0;
    }

    const Plan& m_plan;
    std::vector<Gates> m_ofLabel; ///< that hold back its latest command; some may be signalled since
    std::vector<Gates> m_ofQueue;
    std::vector<bool> m_isSignalled;
    std::map<std::uint32_t, std::string> m_pending; ///< awaited and not signalled, with the first place that waits
    std::uint64_t m_held = 0;
};

} // namespace

void checkOrder(std::string_view id, const std::string& awaitedPlace, const std::string& waitingPlace)
{
    const std::vector<std::size_t> awaited = pathOf(awaitedPlace);
    const std::vector<std::size_t> waiting = pathOf(waitingPlace);
    const bool shareLoop = awaited.size() > 1 && waiting.size() > 1 && awaited.front() == waiting.front();
    if (shareLoop || awaited.front() < waiting.front())
        return;
    if (awaited.front() == waiting.front())
        refuse("The wait for {} would never end: that is the id of this step, of its loop or of a step inside it.",
               inQuotes(id));
    refuse("The wait for {} would never end: {} is queued later, and OpenCL waits only for what is queued already. "
           "Put that step first, or wait for a user event.",
           inQuotes(id), awaitedPlace);
}

void checkUserEvents(const Plan& plan)
{
    if (std::ranges::count(plan.labels, EventKind::Signal, &EventLabel::kind) == 0)
        return;
    GateWalk gates(plan);
    walk(plan.steps, [&](const PlanStep& step, std::span<const Number>) {
        gates.take(step);
        return true;
    });
    gates.finish();
}

} // namespace kiln

#include "core/planning/steps.h"

#include "core/model/error.h"
#include "core/model/limits.h"
#include "core/model/overloaded.h"
#include "core/model/text.h"
#include "core/planning/planner.h"
#include "core/planning/waits.h"

#include <set>

namespace kiln {
namespace {

/// A name in some step's `after`.
struct Wait
{
    std::string name, place;
};

/// What a step takes from the loops around it.
struct Outer
{
    std::string place;
    Scope scope;
    std::uint32_t queue = 0;
    std::vector<Wait> waits;
    bool isDisabled = false;
};

/// An id or a user event.
struct Named
{
    std::string place;
    bool isUserEvent = false;
    std::vector<std::uint32_t> labels; ///< none if it is disabled
};

class StepPlanner
{
public:
    explicit StepPlanner(const Workspace& workspace)
        : m_workspace(workspace)
    {
        m_plan.queues.push_back({std::string(defaultQueue)});
        for (const QueueSpec& queue : workspace.queues)
            (queue.name == defaultQueue ? m_plan.queues.front() : m_plan.queues.emplace_back()) = {queue.name,
                                                                                                   queue.isOutOfOrder};
        for (const LaunchEntry& entry : launchesOf(workspace))
            m_plan.labels.push_back({.name = entry.launch->kernel, .place = entry.place});
        collectAwaited(workspace.steps);
    }

    Plan plan(const Scope& scope)
    {
        m_plan.steps = planList(m_workspace.steps, {.scope = scope});
        for (const auto& entry : m_waits) {
            const Wait& wait = entry.second;
            at(joinPlace(wait.place, "after"), [&] { resolve(m_plan.labels[entry.first], wait); });
        }
        return std::move(m_plan);
    }

private:
    void collectAwaited(const std::vector<Step>& steps)
    {
        for (const Step& step : steps) {
            m_awaited.insert(step.after.begin(), step.after.end());
            if (const auto* repeat = std::get_if<RepeatSpec>(&step.action))
                collectAwaited(repeat->steps);
        }
    }

    std::vector<PlanStep> planList(const std::vector<Step>& steps, const Outer& outer)
    {
        std::vector<PlanStep> planned;
        for (std::size_t i = 0; i < steps.size(); ++i) {
            const Step& step = steps[i];
            Outer own = outer;
            own.place = joinPlace(outer.place, "steps") + indexPlace(i);
            own.isDisabled = outer.isDisabled || step.isDisabled;
            if (!step.queue.empty() && !own.isDisabled)
                own.queue = at(joinPlace(own.place, "queue"), [&] { return queueIndex(step.queue); });
            for (const std::string& name : step.after)
                own.waits.push_back({name, own.place});
            const std::size_t first = planned.size();
            planStep(step, own, planned);
            if (step.id.empty())
                continue;
            Named& named = at(joinPlace(own.place, "id"), [&] { return std::ref(declare(step.id, own.place, false)); });
            for (const PlanStep& command : std::span(planned).subspan(first)) {
                if (!std::holds_alternative<PlanStep::Swap>(command.action)
                    && !std::holds_alternative<PlanStep::Repeat>(command.action))
                    named.labels.push_back(command.label);
            }
        }
        return planned;
    }

    void planStep(const Step& step, const Outer& own, std::vector<PlanStep>& planned)
    {
        const auto buffer = [&](std::string_view key, const std::string& name) {
            return own.isDisabled ? 0 : at(joinPlace(own.place, key), [&] { return bufferIndex(m_workspace, name); });
        };
        const auto add = [&](auto action, EventKind kind, const std::string& name) {
            command({action, newLabel(kind, name, own.place), own.queue}, own, planned);
        };
        const auto nameOr = [&](const char* kind) { return step.id.empty() ? kind : step.id; };
        const Overloaded resolve{
            [&](const LaunchSpec&) {
                command({PlanStep::Launch{m_launches}, m_launches, own.queue}, own, planned);
                ++m_launches;
            },
            [&](const RepeatSpec& repeat) { planLoop(step, repeat, own, planned); },
            [&](const SwapSpec& swap) {
                if (!own.isDisabled)
                    planned.push_back({PlanStep::Swap{buffer("swap", swap.first), buffer("swap", swap.second)},
                                       newLabel(EventKind::Marker, "swap", own.place)});
                // Only names change, so a marker stands in where something has to wait.
                if (!step.after.empty() || isAwaited(step))
                    add(PlanStep::Marker{}, EventKind::Marker, nameOr("swap"));
            },
            [&](const CopySpec& copy) {
                add(PlanStep::Copy{buffer("copy", copy.from), buffer("to", copy.to)}, EventKind::Copy,
                    copy.from + " → " + copy.to);
            },
            [&](const ResetSpec& reset) {
                add(PlanStep::Reset{buffer("reset", reset.buffer)}, EventKind::Write, reset.buffer);
            },
            [&](const ReadSpec& read) {
                add(PlanStep::Read{buffer("read", read.buffer)}, EventKind::Read, read.buffer);
            },
            [&](const BarrierSpec&) { add(PlanStep::Barrier{}, EventKind::Barrier, nameOr("barrier")); },
            [&](const MarkerSpec&) { add(PlanStep::Marker{}, EventKind::Marker, nameOr("marker")); },
            [&](const SignalSpec& signal) { planSignal(signal, own, planned); },
        };
        std::visit(resolve, step.action);
    }

    void planLoop(const Step& step, const RepeatSpec& repeat, const Outer& own, std::vector<PlanStep>& planned)
    {
        Outer inner = own;
        inner.scope = own.scope.with({repeat.counter});
        PlanStep::Repeat loop{joinPlace(own.place, "repeat")};
        if (!own.isDisabled)
            loop.count = at(loop.place, [&] { return Expression::parse(repeat.count, own.scope); });
        loop.steps = planList(repeat.steps, inner);
        if (own.isDisabled)
            return;
        std::set<std::uint32_t> queues;
        forEachStep(loop.steps, [&](const PlanStep& inside) {
            if (!m_plan.labels[inside.label].queue.empty())
                queues.insert(inside.queue);
        });
        planned.push_back({std::move(loop)});
        if (!isAwaited(step))
            return;
        // A loop has ended when each of its queues has.
        for (const std::uint32_t queue : queues)
            command({PlanStep::Marker{}, newLabel(EventKind::Marker, step.id, own.place), queue}, {}, planned);
    }

    void planSignal(const SignalSpec& signal, const Outer& own, std::vector<PlanStep>& planned)
    {
        Named& named =
            at(joinPlace(own.place, "signal"), [&] { return std::ref(declare(signal.event, own.place, true)); });
        if (own.isDisabled)
            return;
        if (!named.labels.empty())
            at(joinPlace(own.place, "signal"), [&] {
                refuse("{} signals {} already, and a user event completes only once.",
                       m_plan.labels[named.labels.front()].place, inQuotes(signal.event));
            });
        named.labels.push_back(newLabel(EventKind::Signal, signal.event, own.place));
        command({PlanStep::Signal{}, named.labels.front()}, own, planned);
        m_plan.labels.back().queue.clear();
    }

    bool isAwaited(const Step& step) const { return !step.id.empty() && m_awaited.contains(step.id); }

    std::uint32_t newLabel(EventKind kind, const std::string& name, const std::string& place)
    {
        m_plan.labels.push_back({.kind = kind, .name = name, .place = place});
        return static_cast<std::uint32_t>(m_plan.labels.size() - 1);
    }

    void command(PlanStep step, const Outer& own, std::vector<PlanStep>& planned)
    {
        if (own.isDisabled)
            return;
        m_plan.labels[step.label].queue = m_plan.queues[step.queue].name;
        for (const Wait& wait : own.waits)
            m_waits.emplace_back(step.label, wait);
        planned.push_back(std::move(step));
    }

    std::uint32_t queueIndex(const std::string& name) const
    {
        const QueuePlan* queue = findNamed(m_plan.queues, name);
        if (!queue)
            refuse("There is no queue {}; \"queues\" declares them. {}", inQuotes(name),
                   suggestion(name, namesOf(m_plan.queues)));
        return static_cast<std::uint32_t>(queue - m_plan.queues.data());
    }

    Named& declare(const std::string& name, const std::string& place, bool isUserEvent)
    {
        if (name.empty())
            refuse("A user event needs a name.");
        const auto [entry, isNew] = m_named.try_emplace(name, Named{place, isUserEvent});
        if (!isNew && !(isUserEvent && entry->second.isUserEvent))
            refuse("{} is {} of {} already. Choose another name.", inQuotes(name),
                   entry->second.isUserEvent ? "the user event" : "the id", entry->second.place);
        return entry->second;
    }

    void resolve(EventLabel& label, const Wait& wait)
    {
        const auto found = m_named.find(wait.name);
        if (found == m_named.end()) {
            std::vector<std::string> known;
            known.reserve(m_named.size());
            for (const auto& entry : m_named)
                known.push_back(entry.first);
            refuse("The wait for {0} would never end: no step has that id, and none is {{\"signal\": {0}}}.{1}",
                   inQuotes(wait.name), known.empty() ? "" : " " + suggestion(wait.name, known));
        }
        for (const std::uint32_t awaited : found->second.labels) {
            if (m_plan.labels[awaited].kind != EventKind::Signal)
                checkOrder(wait.name, found->second.place, wait.place);
            if (!contains(label.after, awaited))
                label.after.push_back(awaited);
        }
    }

    const Workspace& m_workspace;
    Plan m_plan;
    std::uint32_t m_launches = 0;
    std::set<std::string> m_awaited;
    std::map<std::string, Named> m_named;
    std::vector<std::pair<std::uint32_t, Wait>> m_waits; ///< with the label that waits
};

} // namespace

Plan planSteps(const Workspace& workspace, const Scope& scope)
{
    Plan plan = StepPlanner(workspace).plan(scope);
    if (countCommands(plan.steps) > limits::commands)
        refuse("The run has more than the limit of {} commands.", formatCount(limits::commands));
    checkUserEvents(plan);
    return plan;
}

} // namespace kiln

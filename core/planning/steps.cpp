#include "core/planning/steps.h"

#include "core/model/error.h"
#include "core/model/limits.h"
#include "core/model/overloaded.h"
#include "core/model/step_kinds.h"
#include "core/model/text.h"
#include "core/planning/planner.h"
#include "core/planning/waits.h"

#include <set>

namespace kiln {
namespace {

/// A name in some step's `after`.
struct Wait
{
    std::string name;
    StepPath path;
};

/// What a step takes from the loops around it.
struct Outer
{
    StepPath path;
    Scope scope;
    std::uint32_t queue = 0;
    std::vector<Wait> waits;
    bool isDisabled = false;
};

/// An id or a user event.
struct Named
{
    StepPath path;
    bool isUserEvent = false;
    std::vector<std::uint32_t> labels; ///< none if it is disabled
};

class StepPlanner
{
public:
    explicit StepPlanner(const Workspace& workspace)
        : m_workspace(workspace)
    {
        m_plan.buffers.resize(workspace.buffers.size());
        for (const QueueSpec& queue : queuesOf(workspace))
            m_plan.queues.push_back({queue.name, queue.isOutOfOrder});
        for (const LaunchEntry& entry : launchesOf(workspace))
            m_plan.labels.push_back({.name = entry.launch->kernel, .path = entry.path});
        for (const ListedStep& listed : listSteps(workspace))
            m_awaited.insert(listed.step->after.begin(), listed.step->after.end());
    }

    Plan plan(const Scope& scope)
    {
        m_plan.steps = planList(m_workspace.steps, {.scope = scope});
        for (const auto& entry : m_waits) {
            const Wait& wait = entry.second;
            at(joinPlace(wait.path, "after"), [&] { resolve(m_plan.labels[entry.first], wait); });
        }
        return std::move(m_plan);
    }

private:
    std::vector<PlanStep> planList(const std::vector<Step>& steps, const Outer& outer)
    {
        std::vector<PlanStep> planned;
        for (std::size_t i = 0; i < steps.size(); ++i) {
            const Step& step = steps[i];
            Outer own = outer;
            own.path = inside(outer.path, i);
            own.isDisabled = outer.isDisabled || step.isDisabled;
            if (!step.queue.empty() && !own.isDisabled)
                own.queue = at(joinPlace(own.path, "queue"), [&] { return queueIndex(step.queue); });
            for (const std::string& name : step.after)
                own.waits.push_back({name, own.path});
            const std::size_t first = planned.size();
            planStep(step, own, planned);
            if (step.id.empty())
                continue;
            Named& named = at(joinPlace(own.path, "id"), [&] { return std::ref(declare(step.id, own.path, false)); });
            for (const PlanStep& command : std::span(planned).subspan(first)) {
                if (command.isCommand())
                    named.labels.push_back(command.label);
            }
        }
        return planned;
    }

    void planStep(const Step& step, const Outer& own, std::vector<PlanStep>& planned)
    {
        const StepParts parts = partsOf(step);
        const auto buffer = [&](const std::string& field) {
            const std::string_view key = std::ranges::find(parts.operands, &field, &Operand::text)->key;
            return own.isDisabled ? 0 : at(joinPlace(own.path, key), [&] { return bufferIndex(m_workspace, field); });
        };
        const auto add = [&](auto action, EventKind kind) {
            const std::string name = !isFence(kind)  ? parts.joined()
                                   : step.id.empty() ? std::string(parts.keyword)
                                                     : step.id;
            command({action, newLabel(kind, name, own.path), own.queue}, own, planned);
        };
        const Overloaded resolve{
            [&](const LaunchSpec&) {
                command({PlanStep::Launch{m_launches}, m_launches, own.queue}, own, planned);
                ++m_launches;
            },
            [&](const RepeatSpec& repeat) { planLoop(step, repeat, own, planned); },
            [&](const SwapSpec& swap) {
                if (!own.isDisabled)
                    planned.push_back({PlanStep::Swap{buffer(swap.first), buffer(swap.second)},
                                       newLabel(EventKind::Marker, "swap", own.path)});
                // Only names change, so a marker stands in where something has to wait.
                if (!step.after.empty() || isAwaited(step))
                    add(PlanStep::Marker{}, EventKind::Marker);
            },
            [&](const CopySpec& copy) {
                add(PlanStep::Copy{buffer(copy.from), buffer(copy.to)}, EventKind::Copy);
            },
            [&](const ResetSpec& reset) { add(PlanStep::Reset{buffer(reset.buffer)}, EventKind::Write); },
            [&](const ReadSpec& read) { add(PlanStep::Read{buffer(read.buffer)}, EventKind::Read); },
            [&](const BarrierSpec&) { add(PlanStep::Barrier{}, EventKind::Barrier); },
            [&](const MarkerSpec&) { add(PlanStep::Marker{}, EventKind::Marker); },
            [&](const SignalSpec& signal) { planSignal(signal, own, planned); },
        };
        std::visit(resolve, step.action);
    }

    void planLoop(const Step& step, const RepeatSpec& repeat, const Outer& own, std::vector<PlanStep>& planned)
    {
        Outer inner = own;
        inner.scope = own.scope.with({repeat.counter});
        PlanStep::Repeat loop{own.path};
        if (!own.isDisabled)
            loop.count = at(joinPlace(own.path, "repeat"), [&] { return Expression::parse(repeat.count, own.scope); });
        loop.steps = planList(repeat.steps, inner);
        if (own.isDisabled)
            return;
        std::set<std::uint32_t> queues;
        forEachStep(loop.steps, [&](const PlanStep& nested) {
            if (!m_plan.labels[nested.label].queue.empty())
                queues.insert(nested.queue);
        });
        planned.push_back({std::move(loop)});
        if (!isAwaited(step))
            return;
        // A loop has ended when each of its queues has.
        for (const std::uint32_t queue : queues)
            command({PlanStep::Marker{}, newLabel(EventKind::Marker, step.id, own.path), queue}, {}, planned);
    }

    void planSignal(const SignalSpec& signal, const Outer& own, std::vector<PlanStep>& planned)
    {
        Named& named =
            at(joinPlace(own.path, "signal"), [&] { return std::ref(declare(signal.event, own.path, true)); });
        if (own.isDisabled)
            return;
        if (!named.labels.empty())
            at(joinPlace(own.path, "signal"), [&] {
                refuse("{} signals {} already, and a user event completes only once.",
                       placeOfStep(m_plan.labels[named.labels.front()].path), inQuotes(signal.event));
            });
        named.labels.push_back(newLabel(EventKind::Signal, signal.event, own.path));
        command({PlanStep::Signal{}, named.labels.front()}, own, planned);
        m_plan.labels.back().queue.clear();
    }

    bool isAwaited(const Step& step) const { return !step.id.empty() && m_awaited.contains(step.id); }

    std::uint32_t newLabel(EventKind kind, const std::string& name, const StepPath& path)
    {
        m_plan.labels.push_back({.kind = kind, .name = name, .path = path});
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

    Named& declare(const std::string& name, const StepPath& path, bool isUserEvent)
    {
        if (name.empty())
            refuse("A user event needs a name.");
        const auto [entry, isNew] = m_named.try_emplace(name, Named{path, isUserEvent});
        if (!isNew && !(isUserEvent && entry->second.isUserEvent))
            refuse("{} is {} of {} already. Choose another name.", inQuotes(name),
                   entry->second.isUserEvent ? "the user event" : "the id", placeOfStep(entry->second.path));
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
                checkOrder(wait.name, found->second.path, wait.path);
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

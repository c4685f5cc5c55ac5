#include "core/planning/waits.h"

#include "core/model/error.h"
#include "core/model/limits.h"
#include "core/model/plan_walker.h"
#include "core/model/text.h"

namespace kiln {

void checkOrder(std::string_view id, const StepPath& awaited, const StepPath& waiting)
{
    const bool shareLoop = awaited.size() > 1 && waiting.size() > 1 && awaited.front() == waiting.front();
    if (shareLoop || awaited.front() < waiting.front())
        return;
    if (awaited.front() == waiting.front())
        refuse("The wait for {} would never end: that is the id of this step, of its loop or of a step inside it.",
               inQuotes(id));
    refuse("The wait for {} would never end: {} is queued later, and OpenCL waits only for what is queued already. "
           "Put that step first, or wait for a user event.",
           inQuotes(id), placeOfStep(awaited));
}

void checkUserEvents(const Plan& plan)
{
    if (std::ranges::count(plan.labels, EventKind::Signal, &EventLabel::kind) == 0)
        return;
    const auto nameOf = [&](std::uint32_t label) { return inQuotes(plan.labels[label].name); };
    std::map<std::uint32_t, StepPath> pending; // Each unsignalled event has the first step that waits for it.
    std::uint64_t queuedMeanwhile = 0;
    for (PlanWalker walker(plan); const Command* command = walker.next();) {
        const EventLabel& label = plan.labels[command->step->label];
        for (const std::uint32_t awaited : label.after) {
            if (plan.labels[awaited].kind == EventKind::Signal && !walker.hasReached(awaited))
                pending.try_emplace(awaited, label.path);
        }
        if (label.kind == EventKind::Signal) {
            if (const auto holder = command->heldBy; holder && command->turn == 0)
                throw Error({Status::Invalid,
                             fmt::format("This wait would never end: the host waits here to signal {}, for work that "
                                         "{} still holds back.",
                                         inQuotes(label.name), nameOf(*holder)),
                             joinPlace(label.path, "after")});
            pending.erase(command->step->label);
            queuedMeanwhile = pending.empty() ? 0 : queuedMeanwhile;
        } else if (!pending.empty() && ++queuedMeanwhile > limits::heldCommands) {
            at(label.path, [&] {
                refuse("More than the limit of {} commands are queued before {} is signalled. Signal it earlier.",
                       formatCount(limits::heldCommands), nameOf(pending.begin()->first));
            });
        }
    }
    if (!pending.empty())
        at(joinPlace(pending.begin()->second, "after"), [&] {
            refuse("The wait for {} would never end: its signal is in a loop with no turns.",
                   nameOf(pending.begin()->first));
        });
}

} // namespace kiln

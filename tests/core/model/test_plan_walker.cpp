#include "core/model/plan_walker.h"
#include "tests/support/property.h"
#include "tests/support/verify.h"

#include <set>

using namespace kiln;
using namespace kiln::test;

namespace {

using Labels = std::set<std::uint32_t>;

constexpr std::uint32_t userEvents = 3;

/// The first labels are the user events. A step waits for any of those, or for an earlier step.
std::vector<PlanStep> drawSteps(Plan& plan, int depth, bool isInLoop)
{
    std::vector<PlanStep> steps;
    for (int left = draw(0, 5); left > 0; --left) {
        const auto label = static_cast<std::uint32_t>(plan.labels.size());
        const int kind = draw(0, depth > 0 ? 6 : 5);
        if (kind < 4) {
            steps.push_back({PlanStep::Read{}, label, draw(0U, 2U)});
            plan.labels.push_back(
                {pick(std::array{EventKind::Read, EventKind::Read, EventKind::Barrier, EventKind::Marker})});
            for (int waits = draw(-1, 2); waits > 0; --waits)
                plan.labels.back().after.push_back(draw(0U, label - 1));
        } else if (kind == 4) {
            steps.push_back({PlanStep::Swap{draw(0U, 2U), draw(0U, 2U)}});
        } else if (kind == 5) {
            steps.push_back({PlanStep::Signal{}, draw(0U, userEvents - 1)});
        } else {
            const std::string count = isInLoop && draw(0, 1) == 1 ? "t" : std::to_string(draw(0, 3));
            const Expression turns = Expression::parse(count, Scope().with({"t"}));
            steps.push_back({PlanStep::Repeat{{}, turns, drawSteps(plan, depth - 1, true)}});
        }
    }
    return steps;
}

Plan drawPlan()
{
    Plan plan{.buffers = std::vector<BufferPlan>(3), .queues = {{"a"}, {"b"}, {"any", true}}};
    plan.labels.resize(userEvents, {EventKind::Signal});
    plan.steps = drawSteps(plan, 2, false);
    for (std::uint32_t label = 0; label < userEvents; ++label)
        plan.steps.push_back({PlanStep::Signal{}, label});
    return plan;
}

/// Unrolls the loops in the plainest way. `state` carries the counters and the holders.
void unroll(const std::vector<PlanStep>& steps, Command& state, std::vector<Command>& all)
{
    for (const PlanStep& step : steps) {
        if (const auto* swap = std::get_if<PlanStep::Swap>(&step.action)) {
            std::swap(state.holders[swap->first], state.holders[swap->second]);
            state.followsSwap = true;
        } else if (const auto* repeat = std::get_if<PlanStep::Repeat>(&step.action)) {
            for (std::uint64_t turn = 0; turn < repeat->turns(state.counters); ++turn) {
                state.counters.emplace_back(turn);
                unroll(repeat->steps, state, all);
                state.counters.pop_back();
            }
        } else {
            state.step = &step;
            state.turn = static_cast<std::uint32_t>(
                std::ranges::count(all, step.label, [](const Command& earlier) { return earlier.step->label; }));
            all.push_back(state);
            state.followsSwap = false;
        }
    }
}

std::vector<Command> unrolled(const Plan& plan)
{
    Command state{.holders = {0, 1, 2}};
    std::vector<Command> all;
    unroll(plan.steps, state, all);
    return all;
}

/// Applies OpenCL's rules to every pair of commands, and gives the user events that each depends on.
std::vector<Labels> gatesOf(const Plan& plan, const std::vector<Command>& all, PlanWalker::Overtaking overtaking)
{
    std::vector<Labels> gates(all.size());
    for (std::size_t i = 0; i < all.size(); ++i) {
        const PlanStep& step = *all[i].step;
        const EventLabel& label = plan.labels[step.label];
        std::ranges::copy_if(label.after, std::inserter(gates[i], gates[i].end()),
                             [](auto awaited) { return awaited < userEvents; });
        const bool followsAll = overtaking == PlanWalker::Overtaking::No || !plan.queues[step.queue].isOutOfOrder
                             || (label.kind != EventKind::Read && label.after.empty());
        for (std::size_t j = 0; j < i && label.kind != EventKind::Signal; ++j) {
            const PlanStep& earlier = *all[j].step;
            const bool isBarrier = plan.labels[earlier.label].kind == EventKind::Barrier;
            if (std::ranges::count(label.after, earlier.label) > 0
                || (earlier.queue == step.queue && (followsAll || isBarrier)))
                gates[i].insert(gates[j].begin(), gates[j].end());
        }
    }
    return gates;
}

/// Gives the position of the last signal that a command needs, or its own if that is later.
std::size_t releaseOf(const std::vector<Command>& all, std::size_t position, const Labels& gates)
{
    for (std::size_t i = position; i < all.size(); ++i) {
        if (all[i].turn == 0 && gates.contains(all[i].step->label))
            position = i;
    }
    return position;
}

bool isSame(const Command& first, const Command& second)
{
    return first.step == second.step && first.turn == second.turn && first.holders == second.holders
        && first.followsSwap == second.followsSwap
        && std::ranges::equal(first.counters, second.counters, &Number::isIdentical);
}

} // namespace

class TestPlanWalker : public QObject
{
    Q_OBJECT

private slots:
    void itUnrollsLoopsAndFollowsSwaps()
    {
        QVERIFY(holds([] {
            const Plan plan = drawPlan();
            PlanWalker walker(plan);
            const std::vector<Command> all = unrolled(plan);
            for (const Command& expected : all) {
                const Command* command = walker.next();
                RC_ASSERT(command != nullptr);
                RC_ASSERT(isSame(*command, expected) && walker.hasReached(expected.step->label));
                if (expected.step->label >= userEvents) {
                    const auto counters = countersOf(plan, {.label = expected.step->label, .turn = expected.turn});
                    RC_ASSERT(std::ranges::equal(counters, expected.counters, &Number::isIdentical));
                }
            }
            RC_ASSERT(!walker.next() && walker.holders() == all.back().holders);
        }));
    }

    void aCommandIsHeldByTheLastUserEventThatItNeeds()
    {
        QVERIFY(holds([] {
            const Plan plan = drawPlan();
            const auto overtaking = draw(0, 1) == 1 ? PlanWalker::Overtaking::Yes : PlanWalker::Overtaking::No;
            const std::vector<Command> all = unrolled(plan);
            const std::vector<Labels> gates = gatesOf(plan, all, overtaking);
            PlanWalker walker(plan, overtaking);
            for (std::size_t i = 0; i < all.size(); ++i) {
                const std::size_t release = releaseOf(all, i, gates[i]);
                const std::optional<std::uint32_t> heldBy = walker.next()->heldBy;
                RC_ASSERT((release == i ? !heldBy : heldBy == all[release].step->label));
            }
        }));
    }

    void oneQueueRunsEachCommandAsSoonAsItIsReleased()
    {
        QVERIFY(holds([] {
            const Plan plan = drawPlan();
            const std::vector<Command> all = unrolled(plan);
            const std::vector<Labels> gates = gatesOf(plan, all, PlanWalker::Overtaking::Yes);
            std::multimap<std::size_t, Command> byRelease;
            for (std::size_t i = 0; i < all.size(); ++i) {
                if (!all[i].step->is<PlanStep::Signal>())
                    byRelease.emplace(releaseOf(all, i, gates[i]), all[i]);
            }
            CommandOrder order(plan);
            for (const auto& entry : byRelease)
                RC_ASSERT(isSame(order.next().value(), entry.second));
            RC_ASSERT(!order.next());
        }));
    }

    void aPathReadsAsItIsWritten()
    {
        COMPARE_TEXT(joinPlace(StepPath{1, 0}, "after"), "steps[1].steps[0].after");
        QVERIFY(holds([] {
            StepPath path(draw<std::size_t>(0, 5));
            for (std::size_t& index : path)
                index = pick(std::array<std::size_t, 5>{0, 1, 10, 12345, ~std::size_t{0}});
            const std::string key = pick(std::array{"", "after", "args.steps[1]", "steps", "buffers.steps[2]"});
            RC_ASSERT(pathOfStep(joinPlace(path, key)) == path);
            RC_ASSERT(attempt([&] { at(path, [&] { at(key, [] { refuse("No."); }); }); }).place
                      == joinPlace(path, key));
        }));
    }

    void aPlaceOutsideTheStepsHasNoPath()
    {
        for (const char* place :
             {"", "steps", "steps[", "steps[]", "steps[-1]", "steps[99999999999999999999]", "checks[0]"})
            QVERIFY2(pathOfStep(place).empty(), place);
    }

    void whatWaitsForASignalComesAfterIt()
    {
        // 0 waits for the signal, 1 is behind it on its queue, 2 is free on an out-of-order one, and 3 waits for 1.
        Plan plan{.queues = {{"a"}, {"b", true}}};
        for (const std::vector<std::uint32_t>& after : std::vector<std::vector<std::uint32_t>>{{5}, {}, {}, {1}, {}})
            plan.labels.push_back({.kind = EventKind::Read, .after = after});
        plan.labels.push_back({EventKind::Signal});
        for (const std::uint32_t queue : {0, 0, 1, 1, 1})
            plan.steps.push_back({PlanStep::Read{}, static_cast<std::uint32_t>(plan.steps.size()), queue});
        plan.steps.push_back({PlanStep::Signal{}, 5});
        std::string labels;
        for (CommandOrder order(plan); const std::optional<Command> command = order.next();)
            labels += std::to_string(command->step->label);
        COMPARE_TEXT(labels, "24013");
    }
};

QTEST_GUILESS_MAIN(TestPlanWalker)
#include "test_plan_walker.moc"

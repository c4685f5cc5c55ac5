#include "core/model/plan.h"

#include "core/model/error.h"
#include "core/model/limits.h"
#include "core/model/overloaded.h"
#include "core/model/plan_walker.h"
#include "core/model/text.h"

#include <numeric>

namespace kiln {
namespace {

Shape sizes(std::string_view place, const std::vector<Expression>& expressions, std::span<const Number> counters)
{
    return at(place, [&] {
        Shape values;
        for (const Expression& expression : expressions)
            values.push_back(expression.evaluate(counters).toSize());
        return values;
    });
}

bool anyVaries(const std::vector<Expression>& expressions)
{
    return !std::ranges::all_of(expressions, &Expression::isConstant);
}

bool hasVaryingLoop(const std::vector<PlanStep>& steps)
{
    return std::ranges::any_of(steps, [](const PlanStep& step) {
        const auto* repeat = std::get_if<PlanStep::Repeat>(&step.action);
        return repeat && (!repeat->count.isConstant() || hasVaryingLoop(repeat->steps));
    });
}

// A loop that does nothing still takes time to walk, so it counts as one command, and so does each empty turn.
// Counting ends once the total passes the `room` that earlier steps have left, and a loop further out then refuses.
Int128 count(const std::vector<PlanStep>& steps, std::vector<Number>& counters, Int128 room)
{
    Int128 total = 0;
    for (const PlanStep& step : steps) {
        const auto* repeat = std::get_if<PlanStep::Repeat>(&step.action);
        const std::uint64_t turns = repeat ? repeat->turns(counters) : 0;
        if (turns == 0) {
            ++total;
            continue;
        }
        const bool varies = hasVaryingLoop(repeat->steps);
        counters.emplace_back();
        for (std::uint64_t turn = 0; turn < (varies ? turns : 1) && (turn == 0 || total <= room); ++turn) {
            counters.back() = turn;
            total += std::max<Int128>(count(repeat->steps, counters, room - total), 1) * (varies ? 1 : turns);
            if (total + (varies ? turns - turn - 1 : 0) > limits::commands)
                at(joinPlace(repeat->path, "repeat"), [] {
                    refuse("The run has more than the limit of {} commands. Repeat fewer times.",
                           formatCount(limits::commands));
                });
        }
        counters.pop_back();
    }
    return total;
}

/// Adds the loops around a command, innermost first, and tells whether it is among the steps.
bool findLoops(const std::vector<PlanStep>& steps, std::uint32_t label, std::vector<const PlanStep::Repeat*>& loops)
{
    return std::ranges::any_of(steps, [&](const PlanStep& step) {
        const auto* repeat = std::get_if<PlanStep::Repeat>(&step.action);
        if (!repeat)
            return step.isCommand() && step.label == label;
        if (!findLoops(repeat->steps, label, loops))
            return false;
        loops.push_back(repeat);
        return true;
    });
}

} // namespace

void storeSlots(std::span<const Slot> numbers, std::span<const Number> variables, std::byte* element)
{
    for (const Slot& slot : numbers)
        storeScalar(slot.scalar, slot.value.evaluate(variables), element + slot.offset);
}

std::vector<std::uint32_t> initialisationOrder(const Plan& plan)
{
    std::vector<std::uint32_t> order(plan.buffers.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, std::greater(), [&](std::uint32_t i) {
        return plan.buffers[i].parent ? plan.buffers[i].layout.bytes() : ~std::uint64_t{0};
    });
    return order;
}

LaunchValues evaluateLaunch(const LaunchPlan& launch, std::span<const Number> counters)
{
    LaunchValues values{sizes("global", launch.global, counters), sizes("local", launch.local, counters),
                        sizes("offset", launch.offset, counters), std::vector<Bytes>(launch.arguments.size()),
                        std::vector<std::uint64_t>(launch.arguments.size())};
    for (std::size_t i = 0; i < launch.arguments.size(); ++i) {
        const ArgumentPlan& argument = launch.arguments[i];
        const Overloaded fill{
            [&](const ArgumentPlan::Data& data) {
                values.data[i].resize(data.size);
                storeSlots(data.numbers, counters, values.data[i].data());
            },
            [&](const ArgumentPlan::Local& local) {
                values.localBytes[i] = elementCount({local.count.evaluate(counters).toSize(), local.elementSize});
                if (values.localBytes[i] == 0)
                    refuse("A __local argument needs at least one element.");
            },
            [](const auto&) {},
        };
        at("args", [&] { at(argument.name, [&] { std::visit(fill, argument.form); }); });
    }
    return values;
}

bool dependsOnCounters(const LaunchPlan& launch)
{
    const Overloaded varies{
        [](const ArgumentPlan::Data& data) {
            return !std::ranges::all_of(data.numbers, &Expression::isConstant, &Slot::value);
        },
        [](const ArgumentPlan::Local& local) { return !local.count.isConstant(); },
        [](const auto&) { return false; },
    };
    return anyVaries(launch.global) || anyVaries(launch.local) || anyVaries(launch.offset)
        || std::ranges::any_of(launch.arguments,
                               [&](const auto& argument) { return std::visit(varies, argument.form); });
}

std::uint64_t countCommands(const std::vector<PlanStep>& steps)
{
    std::vector<Number> counters;
    return static_cast<std::uint64_t>(count(steps, counters, limits::commands));
}

std::uint64_t PlanStep::Repeat::turns(std::span<const Number> counters) const
{
    return at(path, [&] { return at("repeat", [&] { return count.evaluate(counters).toSize(); }); });
}

std::vector<BufferAccess> accessesOf(const Plan& plan, const PlanStep& step)
{
    using Accesses = std::vector<BufferAccess>;
    const Overloaded accesses{
        [&](const PlanStep::Launch& launch) {
            Accesses all;
            for (const ArgumentPlan& argument : plan.launches[launch.index].arguments) {
                if (const auto* buffer = std::get_if<ArgumentPlan::Buffer>(&argument.form))
                    all.push_back({buffer->index, buffer->isRead, buffer->isWritten});
            }
            return all;
        },
        [](const PlanStep::Copy& copy) -> Accesses {
            return {{.name = copy.from, .isRead = true}, {.name = copy.to, .isWritten = true}};
        },
        [](const PlanStep::Reset& reset) -> Accesses {
            return {{.name = reset.buffer, .isWritten = true, .isHostTransfer = true}};
        },
        [](const PlanStep::Read& read) -> Accesses {
            return {{.name = read.buffer, .isRead = true, .isHostTransfer = true}};
        },
        [](const OneOf<PlanStep::Swap, PlanStep::Repeat, PlanStep::Barrier, PlanStep::Marker, PlanStep::Signal> auto&) {
            return Accesses();
        },
    };
    return std::visit(accesses, step.action);
}

std::vector<std::uint32_t> buffersWrittenBy(const Plan& plan, const PlanStep& step)
{
    std::vector<std::uint32_t> written;
    for (const BufferAccess& access : accessesOf(plan, step)) {
        if (access.isWritten && !contains(written, access.name))
            written.push_back(access.name);
    }
    return written;
}

void forEachStep(const std::vector<PlanStep>& steps, const std::function<void(const PlanStep&)>& visit)
{
    for (const PlanStep& step : steps) {
        if (const auto* repeat = std::get_if<PlanStep::Repeat>(&step.action))
            forEachStep(repeat->steps, visit);
        else
            visit(step);
    }
}

std::vector<std::uint32_t> kernelNumbers(const Plan& plan)
{
    std::map<std::pair<std::string, std::string>, std::uint32_t> known;
    std::vector<std::uint32_t> numbers;
    numbers.reserve(plan.launches.size());
    for (const LaunchPlan& launch : plan.launches)
        numbers.push_back(known.try_emplace({launch.program, launch.kernel}, known.size()).first->second);
    return numbers;
}

std::vector<Number> countersOf(const Plan& plan, const Event& event)
{
    std::vector<const PlanStep::Repeat*> loops;
    findLoops(plan.steps, event.label, loops);
    std::vector<Number> counters;
    std::uint64_t left = event.turn;
    if (std::ranges::all_of(loops, &Expression::isConstant, &PlanStep::Repeat::count)) {
        for (const PlanStep::Repeat* loop : loops) {
            const std::uint64_t turns = std::max<std::uint64_t>(loop->turns({}), 1);
            counters.emplace(counters.begin(), left % turns);
            left /= turns;
        }
        return counters;
    }
    for (PlanWalker walker(plan); const Command* command = walker.next();) {
        if (command->step->label == event.label && command->turn == event.turn)
            return command->counters;
    }
    return counters;
}

} // namespace kiln

#include "core/tools/checking/queue_races.h"

#include "core/model/error.h"
#include "core/model/limits.h"
#include "core/model/overloaded.h"
#include "core/model/text.h"
#include "core/tools/checking/happens_before.h"

#include <numeric>

namespace kiln {
namespace {

/// Each command costs time in proportion to the chains.
constexpr std::size_t mostChains = 4096;

class QueueRaceFinder
{
public:
    explicit QueueRaceFinder(const Plan& plan)
        : m_plan(plan)
        , m_order(plan)
        , m_holders(plan.buffers.size())
        , m_turns(plan.labels.size())
        , m_history(plan.buffers.size())
    {
        std::iota(m_holders.begin(), m_holders.end(), 0);
    }

    /// Returns whether to go on.
    bool take(const PlanStep& step, std::span<const Number> counters)
    {
        if (const auto* swap = std::get_if<PlanStep::Swap>(&step.action)) {
            std::swap(m_holders[swap->first], m_holders[swap->second]);
            return true;
        }
        m_order.add(step, [this, accesses = accessesOf(step, counters)](HappensBefore::Stamp stamp,
                                                                        const HappensBefore::Clock& start) {
            for (Access access : accesses) {
                access.stamp = stamp;
                record(access, start);
            }
        });
        ++m_turns[step.label];
        if (m_order.chainCount() > m_plan.queues.size() + mostChains)
            races.gaps.push_back(fmt::format("The search for races between commands ended where more than {} of them "
                                             "could run at once. Add a barrier, or use fewer turns.",
                                             formatCount(mostChains)));
        else if (races.findings.size() >= limits::findings)
            races.gaps.push_back(fmt::format("Only the first {} races between commands are listed.", limits::findings));
        return races.gaps.empty();
    }

    QueueRaces races;

private:
    struct Access
    {
        const PlanStep* step = nullptr;
        std::uint32_t turn = 0;
        std::uint32_t name = 0; ///< that the buffer had in this command
        std::uint32_t allocation = 0;
        std::uint64_t begin = 0, end = 0; ///< in bytes of the allocation
        bool isWrite = false;
        HappensBefore::Stamp stamp{};
    };

    std::vector<Access> accessesOf(const PlanStep& step, std::span<const Number> counters) const
    {
        std::vector<Access> accesses;
        const auto touch = [&](std::uint32_t name, bool isWrite) {
            const BufferPlan& buffer = m_plan.buffers[m_holders[name]];
            accesses.push_back({&step, m_turns[step.label], name, buffer.parent.value_or(m_holders[name]),
                                buffer.offset, buffer.offset + buffer.layout.bytes(), isWrite});
        };
        const Overloaded collect{
            [&](const PlanStep::Launch& number) {
                const LaunchPlan& launch = m_plan.launches[number.index];
                const auto isZero = [&](const Expression& size) { return size.evaluate(counters).toSize() == 0; };
                if (std::ranges::any_of(launch.global, isZero))
                    return;
                for (const ArgumentPlan& argument : launch.arguments) {
                    if (const auto* buffer = std::get_if<ArgumentPlan::Buffer>(&argument.form))
                        touch(buffer->index, buffer->isWritten);
                }
            },
            [&](const PlanStep::Copy& copy) {
                touch(copy.from, false);
                touch(copy.to, true);
            },
            [&](const PlanStep::Reset& reset) { touch(reset.buffer, true); },
            [&](const PlanStep::Read& read) { touch(read.buffer, false); },
            [](const auto&) {},
        };
        std::visit(collect, step.action);
        return accesses;
    }

    /// An access takes the place of an older one if whatever races with that one also races with it.
    void record(const Access& access, const HappensBefore::Clock& start)
    {
        std::vector<Access>& history = m_history[access.allocation];
        std::erase_if(history, [&](const Access& old) {
            if (std::max(old.begin, access.begin) >= std::min(old.end, access.end))
                return false;
            const bool isSameStep = old.step == access.step;
            const bool isOrdered = old.stamp.precedes(start) || (isSameStep && old.turn == access.turn);
            if (!isOrdered && (old.isWrite || access.isWrite))
                report(old, access);
            const bool covers = access.begin <= old.begin && old.end <= access.end && (access.isWrite || !old.isWrite);
            return covers && (isOrdered || (isSameStep && old.stamp.chain == access.stamp.chain));
        });
        if (access.begin < access.end)
            history.push_back(access);
    }

    std::string describeAccess(const Access& access) const
    {
        const EventLabel& label = m_plan.labels[access.step->label];
        const bool isLaunch = std::holds_alternative<PlanStep::Launch>(access.step->action);
        const bool isReset = std::holds_alternative<PlanStep::Reset>(access.step->action);
        return fmt::format("{} ({}, queue {}) {} {}",
                           isLaunch ? label.name : fmt::format("a {}", isReset ? "reset" : eventKindName(label.kind)),
                           label.place, inQuotes(label.queue), access.isWrite ? "writes" : "reads",
                           m_plan.buffers[access.name].layout.name);
    }

    void report(const Access& first, const Access& second)
    {
        const auto [low, high] = std::minmax(first.step->label, second.step->label);
        const auto [entry, isNew] = m_reported.try_emplace({low, high, second.allocation}, races.findings.size());
        if (!isNew) {
            ++races.findings[entry->second].count;
            return;
        }
        const BufferLayout& layout = m_plan.buffers[second.name].layout;
        const bool isOneQueue = first.step->queue == second.step->queue;
        races.findings.push_back(
            {.kind = FindingKind::Race,
             .message =
                 fmt::format("Nothing orders two commands that share memory: {}{}, and {}.", describeAccess(first),
                             first.step == second.step ? " in an earlier turn" : "", describeAccess(second)),
             .advice = fmt::format(R"(Give one step an "id", and name it in the other's "after"{}. If they use )"
                                   "different parts of the buffer, give each a sub-buffer.",
                                   isOneQueue ? ", or put a barrier between them" : ""),
             .moment = Moment{second.step->label, second.turn},
             .buffer = layout.name,
             .isBuffer = true,
             .index = (std::max(first.begin, second.begin) - second.begin) / layout.type.size});
    }

    const Plan& m_plan;
    HappensBefore m_order;
    std::vector<std::uint32_t> m_holders; ///< for each name, the buffer that has it after the swaps so far
    std::vector<std::uint32_t> m_turns; ///< by label
    std::vector<std::vector<Access>> m_history; ///< by allocation
    std::map<std::array<std::uint32_t, 3>, std::size_t> m_reported; ///< each finding, by its labels and allocation
};

} // namespace

QueueRaces findQueueRaces(const Plan& plan, const std::stop_token& stop)
{
    if (plan.queues.size() == 1 && !plan.queues.front().isOutOfOrder)
        return {};
    QueueRaceFinder finder(plan);
    walk(plan.steps, [&](const PlanStep& step, std::span<const Number> counters) {
        if (stop.stop_requested())
            throw Error({Status::Stopped, "Stopped."});
        return finder.take(step, counters);
    });
    return std::move(finder.races);
}

} // namespace kiln

#include "core/tools/checking/queue_races.h"

#include "core/model/error.h"
#include "core/model/limits.h"
#include "core/model/text.h"
#include "core/tools/checking/happens_before.h"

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
        , m_history(plan.buffers.size())
    {
    }

    /// Returns whether to go on.
    bool take(const Command& command)
    {
        m_order.add(command, [this, accesses = rangesTouchedBy(command)](HappensBefore::Stamp stamp,
                                                                         const HappensBefore::Clock& start) {
            for (Access access : accesses) {
                access.stamp = stamp;
                record(access, start);
            }
        });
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

    std::vector<Access> rangesTouchedBy(const Command& command) const
    {
        const auto* launch = std::get_if<PlanStep::Launch>(&command.step->action);
        const auto isZero = [&](const Expression& size) { return size.evaluate(command.counters).toSize() == 0; };
        if (launch && std::ranges::any_of(m_plan.launches[launch->index].global, isZero))
            return {};
        std::vector<Access> accesses;
        for (const BufferAccess& access : accessesOf(m_plan, *command.step)) {
            const std::uint32_t holder = command.holders[access.name];
            const BufferPlan& buffer = m_plan.buffers[holder];
            accesses.push_back({command.step, command.turn, access.name, buffer.parent.value_or(holder), buffer.offset,
                                buffer.offset + buffer.layout.bytes(), access.isWritten});
        }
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
        const bool isLaunch = access.step->is<PlanStep::Launch>();
        const bool isReset = access.step->is<PlanStep::Reset>();
        return fmt::format("{} ({}, queue {}) {} {}",
                           isLaunch ? label.name : fmt::format("a {}", isReset ? "reset" : eventKindName(label.kind)),
                           placeOfStep(label.path), inQuotes(label.queue), access.isWrite ? "writes" : "reads",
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
             .instance = StepInstance{second.step->label, second.turn},
             .buffer = layout.name,
             .isBuffer = true,
             .index = (std::max(first.begin, second.begin) - second.begin) / layout.type.size});
    }

    const Plan& m_plan;
    HappensBefore m_order;
    std::vector<std::vector<Access>> m_history; ///< by allocation
    std::map<std::array<std::uint32_t, 3>, std::size_t> m_reported; ///< each finding, by its labels and allocation
};

} // namespace

QueueRaces findQueueRaces(const Plan& plan, const std::stop_token& stop)
{
    if (plan.queues.size() == 1 && !plan.queues.front().isOutOfOrder)
        return {};
    QueueRaceFinder finder(plan);
    for (PlanWalker walker(plan); const Command* command = walker.next();) {
        if (stop.stop_requested())
            throw Error({Status::Stopped, "Stopped."});
        if (!finder.take(*command))
            break;
    }
    return std::move(finder.races);
}

} // namespace kiln

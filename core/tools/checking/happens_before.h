#pragma once

#include "core/model/plan_walker.h"

#include <memory>

namespace kiln {

/// Works out which of a plan's commands are sure to end before another starts, with vector clocks.
///
/// A clock has an entry for each chain of commands that run one after the other. An in-order queue is one chain. On an
/// out-of-order queue, a command that others wait for extends any chain whose end it follows, or starts one. The rest
/// of that queue shares one entry, since only a barrier or a marker can wait for them, and it waits for them all.
class HappensBefore
{
public:
    using Clock = std::vector<std::uint32_t>; ///< for each chain, how many of its commands have ended

    /// A command's place in its chain.
    struct Stamp
    {
        std::uint32_t chain = 0, position = 0;

        bool precedes(const Clock& start) const { return chain < start.size() && start[chain] > position; }
    };

    /// Receives a command's stamp, and the clock of what has ended when the command starts.
    using Visitor = std::function<void(Stamp stamp, const Clock& start)>;

    /// The plan must outlive this.
    explicit HappensBefore(const Plan& plan);

    /// Takes the commands from a PlanWalker. One that a user event holds back is visited when the
    /// signal is added, so a command is always visited after all that it follows.
    void add(const Command& command, Visitor visit);

    std::size_t chainCount() const { return m_lengths.size(); }

private:
    /// The clock at a command's end, which is empty while the command is held back.
    using Ending = std::shared_ptr<Clock>;

    struct Queued
    {
        const PlanStep* step = nullptr;
        std::vector<Ending> waits;
        Ending host; ///< what the host had waited for when it queued the command
        Ending own;
        Visitor visit;
    };

    struct QueueClocks
    {
        Clock all; ///< once all of its commands so far have ended
        Clock barrier; ///< that its next command starts from
    };

    void signal(std::uint32_t label, const std::vector<Ending>& waits);
    void order(const Queued& command);
    std::uint32_t chainAfter(const Clock& start);

    const Plan& m_plan;
    std::vector<QueueClocks> m_queues;
    Clock m_lengths; ///< of the chains, of which the first are the queues' own
    std::vector<Ending> m_latest; ///< by label
    std::vector<bool> m_isAwaited; ///< by label
    Ending m_host;
    std::map<std::uint32_t, std::vector<Queued>> m_held; ///< by the user event that releases them
};

} // namespace kiln

#pragma once

#include "core/engine/device_state.h"
#include "core/model/plan_walker.h"

#include <chrono>

namespace kiln {

/// How far a stepped run has come.
struct RunCursor
{
    explicit RunCursor(const Plan& plan)
        : order(plan)
        , next(order.next())
    {
    }

    void advance()
    {
        last = std::exchange(next, order.next());
        ++done;
    }

    CommandOrder order;
    std::optional<Command> last, next;
    std::uint64_t done = 0; ///< commands
};

/// Copies of what a run's commands can change, from several of its moments. They stay on the device, within a budget.
class Checkpoints
{
public:
    using Duration = std::chrono::steady_clock::duration;

    /// The arguments must outlive this. With `isUsable` false it keeps nothing.
    Checkpoints(const DeviceState& device, const Plan& plan, std::span<const ResidentBuffer> buffers, bool isUsable);

    /// Counts the time that commands took, and keeps the buffers if enough has passed since the last checkpoint.
    void offer(const RunCursor& cursor, Duration elapsed);
    /// Keeps the buffers now, in place of the last pin()'s.
    void pin(const RunCursor& cursor);
    /// The position of the last checkpoint that is not after `position`.
    std::optional<std::uint64_t> latestUpTo(std::uint64_t position) const;
    /// Puts the buffers back as they were at that checkpoint.
    RunCursor restore(std::uint64_t position);

private:
    struct Checkpoint
    {
        RunCursor cursor;
        std::vector<cl::Memory> copies;
    };

    Checkpoint take(const RunCursor& cursor, std::vector<cl::Memory> spare);

    const DeviceState& m_device;
    std::vector<cl::Memory> m_changing;
    std::size_t m_most = 0; ///< with the pinned one
    std::map<std::uint64_t, Checkpoint> m_kept;
    std::optional<Checkpoint> m_pinned;
    Duration m_interval = std::chrono::milliseconds(20), m_elapsed{}, m_copyTime{};
};

} // namespace kiln

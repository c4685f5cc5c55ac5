#pragma once

#include "core/model/device.h"
#include "core/model/findings.h"
#include "core/model/plan.h"

// The types for a run that goes one command at a time, so that its buffers can be inspected in between.

namespace kiln {

/// How a worker configures Oclgrind. The configuration lasts for the worker's lifetime.
struct SimulatorSetup
{
    enum class Task { Bounds, BoundsAndRaces, Uninitialized, Counts, UnoptimizedCounts, NanOrigin, Debug };

    Task task = Task::Bounds;
    DeviceLimits limits; ///< of the real device that is simulated
    bool isPartial = false; ///< only each launch's first and last work-group run

    bool isCounting() const { return task == Task::Counts || task == Task::UnoptimizedCounts; }
};

struct ElementOfBuffer
{
    std::uint32_t buffer = 0;
    std::uint64_t index = 0;
};

struct StepSetup
{
    Plan plan;
    bool isGuarded = false;
    bool wantsDigests = false;
    /// By global size, for launches that leave the local size to the driver. Oclgrind's own choice is 1.
    std::vector<std::pair<Shape, Shape>> localSizes{};
    std::optional<ElementOfBuffer> watched{}; ///< for Task::NanOrigin
};

/// Says where a stepped run should stop next. It always stops at the end of the run.
struct StopCondition
{
    enum class Until { Count, End, GuardHit, NonFinite, Nan };

    Until until = Until::End;
    std::uint64_t count = 0; ///< of commands
    bool namesForNext = false; ///< stop with the buffers named as the next command sees them
};

struct Digest
{
    std::uint32_t buffer = 0;
    std::uint64_t hash = 0;

    bool operator==(const Digest&) const = default;
};

/// What the simulator counted for all launches of a kernel.
struct KernelCounts
{
    std::string kernel;
    std::uint64_t launches = 0;
    std::uint64_t items = 0, simulatedItems = 0; ///< counts are scaled up from `simulatedItems` to `items`
    double instructions = 0, flops = 0;
    double globalLoadBytes = 0, globalStoreBytes = 0, localLoadBytes = 0, localStoreBytes = 0, constantLoadBytes = 0;
    double barriers = 0, atomics = 0;
    std::map<std::string, double> byInstruction;
};

/// Where a stepped run stopped, and what it found on the way.
struct StopReport
{
    bool isEnd = false;
    std::uint64_t done = 0; ///< commands, since the start
    std::optional<StepInstance> last;
    std::vector<Digest> digests; ///< of the buffers that `last` may have written; at the start and Until::End, of all
    std::vector<Finding> findings;
    std::vector<std::string> notes, gaps; ///< `gaps` say what was not checked
    std::vector<KernelCounts> counts;
};

/// A progress report from the simulator.
struct SimulationProgress
{
    double fraction = 0;
    std::vector<Finding> findings; ///< all so far
    std::string failure; ///< what Oclgrind could not do; the rest of the run is unreliable
};

} // namespace kiln

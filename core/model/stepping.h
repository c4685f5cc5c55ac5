#pragma once

#include "core/model/device.h"
#include "core/model/findings.h"
#include "core/model/plan.h"

// A run that goes one command at a time, so that its buffers can be looked at in between.

namespace kiln {

/// What a worker makes of Oclgrind, for life.
struct SimulatorSetup
{
    enum class Task { Bounds, BoundsAndRaces, Uninitialized, Counts, UnoptimizedCounts, NanOrigin, Debug };

    Task task = Task::Bounds;
    DeviceLimits limits; ///< of the device that it stands for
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

/// How far to go on. The end of the run always stops it.
struct StopCondition
{
    enum class Until { Count, End, GuardHit, NonFinite, Nan };

    Until until = Until::End;
    std::uint64_t count = 0; ///< of commands
    bool namesForNext = false; ///< the buffers then have the names that the next command knows them by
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
    std::uint64_t items = 0, simulatedItems = 0; ///< the counts are scaled up from the second to the first
    double instructions = 0, flops = 0;
    double globalLoadBytes = 0, globalStoreBytes = 0, localLoadBytes = 0, localStoreBytes = 0, constantLoadBytes = 0;
    double barriers = 0, atomics = 0;
    std::map<std::string, double> byInstruction;
};

/// Where a stride ended, and what it came upon.
struct StopReport
{
    bool isEnd = false;
    std::uint64_t done = 0; ///< commands, since the start
    std::optional<StepInstance> last;
    std::vector<Digest> digests; ///< of the buffers that `last` may have written; at the start and Until::End, of all
    std::vector<Finding> findings;
    std::vector<std::string> notes, gaps; ///< the second are about what was not looked at
    std::vector<KernelCounts> counts;
};

/// A notice from the simulator.
struct SimulationProgress
{
    double fraction = 0;
    std::vector<Finding> findings; ///< all so far
    std::string failure; ///< what Oclgrind could not do; the run is of no use from here on
};

} // namespace kiln

#pragma once

#include "core/model/device.h"
#include "core/model/findings.h"
#include "core/model/observations.h"

// The types for a run that goes one command at a time, so that its buffers can be inspected in between.

namespace kiln {

/// An element whose stores are sought.
struct WatchedElement
{
    StepInstance instance;
    std::uint32_t position = 0; ///< of its buffer
    std::uint64_t index = 0;
};

/// What a worker needs to run instrumented kernels. Their launches must have local sizes.
struct InstrumentedRun
{
    Instrumentation instrumentation = Instrumentation::Full;
    std::map<std::string, InstrumentedProgram> programs; ///< by the names that the plan has, and without their text
    bool isPartial = false;
    std::uint64_t shadowBytes = 0; ///< the most for one pass; 0 leaves that to the worker
    std::uint32_t pass = 0; ///< chooses the share of the shadow
    std::optional<WatchedElement> watched{}; ///< for a map of touches, only its buffer counts
    Architecture architecture{}; ///< whose warps a profile forms
};

struct StepSetup
{
    Plan plan;
    bool isGuarded = false;
    bool wantsDigests = false;
    /// By global size, for launches that leave the local size to the driver.
    std::vector<std::pair<Shape, Shape>> localSizes{};
    std::optional<InstrumentedRun> instrumented{};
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

/// Where a stepped run stopped, and what it found on the way.
struct StopReport
{
    bool isEnd = false;
    std::uint64_t done = 0; ///< commands, since the start
    std::optional<StepInstance> last;
    std::vector<Digest> digests; ///< of the buffers that `last` may have written; at the start and Until::End, of all
    std::vector<Finding> findings;
    std::vector<std::string> notes, gaps; ///< `gaps` say what was not checked
    Observations observations; ///< at the end of the run
    std::uint32_t passes = 1; ///< that it takes to cover the whole shadow
    std::int64_t deviceTime = 0; ///< of the instrumented kernels and the clearing of their shadow, in nanoseconds
};

/// A progress report from instrumented kernels.
struct StepProgress
{
    double fraction = 0;
    std::vector<Finding> findings{}; ///< all so far
};

} // namespace kiln

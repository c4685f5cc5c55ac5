#pragma once

#include "core/engine/device_state.h"
#include "core/model/plan_walker.h"
#include "core/model/stepping.h"

namespace kiln {

/// What one of an instrumented program's regions is in one launch.
struct BoundRegion
{
    std::uint32_t number = 0;
    std::uint64_t size = 0; ///< in bytes; an image's pixels; a sampler's flags
    const BufferLayout* buffer = nullptr; ///< if it is one of the workspace's
    std::string name{}; ///< that the buffer has in this launch
    std::optional<std::uint32_t> root{}; ///< the position of the allocation that the buffer lies in
    std::uint64_t offset = 0; ///< in that allocation
    std::optional<std::uint64_t> cell{}; ///< its first shadow word, if it has any
};

/// No pass covers a region whose shadow is said to start here.
constexpr std::uint64_t uncoveredWord = std::uint64_t{1} << 62;

/// An element's size and its offset in a region, as kiln_stored() takes them. An image counts in pixels.
std::uint64_t watchedSize(const Plan& plan, const WatchedElement& element);
std::uint64_t watchedOffset(const Plan& plan, const WatchedElement& element, const BoundRegion& region);

/// One launch of an instrumented kernel: its regions, their places in the shadow, and the fields of a shadow word.
class CheckedLaunch
{
public:
    /// The launch must have a local size. All arguments must outlive this.
    CheckedLaunch(const InstrumentedProgram& instrumented, const Plan& plan, std::span<const ResidentBuffer> buffers,
                  const Command& command, const LaunchValues& launched);

    /// The global id of the work-item that the device calls `item`.
    Shape globalId(std::uint64_t item) const;
    std::uint64_t groupOf(std::uint64_t item) const { return item >> (groupShift - itemShift); }
    /// Null for a variable, whose size is in the program.
    const BoundRegion* bound(std::uint32_t region) const;
    std::uint64_t recordWords() const;

    const InstrumentedProgram& program;
    const std::string& programName;
    const InstrumentedKernel& kernel;
    const LaunchValues& values;
    StepInstance instance;
    std::vector<BoundRegion> arguments; ///< for each of the kernel's regions
    std::vector<BoundRegion> shared; ///< the shared virtual allocations, if the program may reach them
    Shape groupCounts;
    std::uint64_t groups = 1;
    std::uint64_t wordsPerGroup = 0; ///< for local memory
    std::uint64_t shadowWords = 0;
    std::uint32_t timeShift = 0, itemShift = 0, groupShift = 0;

private:
    void placeShadows();
    void divideWord();
};

} // namespace kiln

#pragma once

#include "core/opencl/queue.h"

namespace kiln {

/// The occurrences of one cause in one launch, with the details of the lowest work-item's.
struct Fault
{
    /// In the order of the list in core/instrumenter/hooks.cl.
    enum class Kind : std::uint32_t {
        PastEnd, ///< `first` is the byte
        BeforeStart,
        OutsideRow, ///< `first` is the index, and `second` the row's length
        OutsideImage, ///< `first` has y above x, and `second` the number of axes above z
        Misaligned, ///< `first` is the byte, and `second` the alignment
        Race, ///< `first` is the byte, and `second` the other work-item
        Divergence, ///< `otherSite` is the branch, and `second` a work-item that went another way there
        Parting, ///< as Divergence, at a branch that only some take out of a loop with a barrier
        UnsetUse,
        UnsetStore, ///< `first` is the byte
        Overflow, ///< `first` and `second` are the operands
        Division,
        Made, ///< an operation made a NaN
        Stored, ///< to the watched element; `otherSite` is 1 more than the site that last made a NaN
        Gap,
        ClockFull,
        LoopLeft,
    };
    /// These stand in place of a region's number.
    static constexpr std::uint32_t nullRegion = 0xffffffff, unknownRegion = 0xfffffffe, literalRegion = 0xfffffffd;

    Kind kind;
    std::uint32_t site, otherSite, region, cause;
    std::uint32_t count; ///< on the device, 1 if the entry is in use; 0 in the end if there were too many to count
    std::uint64_t item, first, second;
};

/// The buffer in which instrumented kernels report. core/instrumenter/hooks.cl describes it.
class FaultLog
{
public:
    FaultLog(const cl::Context& context, const cl::Queue& queue);

    const cl::Memory& memory() const { return m_memory; }
    /// Returns a fault for each cause since the last call.
    std::vector<Fault> take();
    /// Whether a launch had more causes than the log holds.
    bool hasOverflowed() const { return m_hasOverflowed; }

private:
    const cl::Queue& m_queue;
    cl::Memory m_memory;
    bool m_hasOverflowed = false;
};

} // namespace kiln

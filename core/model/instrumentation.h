#pragma once

#include "core/model/signature.h"
#include "core/model/trace_layout.h"

#include <algorithm>
#include <bit>

// What the instrumenter is asked for, and what it tells the worker about the program that it wrote.

namespace kiln {

/// Chooses the hooks that an instrumented program calls.
enum class Instrumentation {
    Bounds, ///< bounds and alignment
    Full, ///< also races, barriers, uninitialised values, integer arithmetic and counts
    NanOrigin, ///< bounds, stores to one element, and the operations that make a NaN
    InfinityOrigin,
    Profile, ///< bounds, counts, samples of the addresses that warps access, and a map of the bytes in use
    Touches, ///< bounds, and a count for each element of one buffer
    Clocks, ///< bounds, and when and where each work-group runs
    Trace, ///< bounds, and a record of one work-item's steps and variables
    Probe, ///< bounds, and an expression's value in every work-item
};

constexpr bool hasCounters(Instrumentation instrumentation)
{
    return instrumentation == Instrumentation::Full || instrumentation == Instrumentation::Profile;
}

constexpr bool isCheck(Instrumentation instrumentation)
{
    return instrumentation == Instrumentation::Bounds || instrumentation == Instrumentation::Full;
}

constexpr bool seeksOrigin(Instrumentation instrumentation)
{
    return instrumentation == Instrumentation::NanOrigin || instrumentation == Instrumentation::InfinityOrigin;
}

struct KernelToInstrument
{
    std::string name;
    /// For each parameter, the first parameter that shares memory with it in any launch. Empty if none do.
    std::vector<std::uint32_t> aliases{};

    bool operator==(const KernelToInstrument&) const = default;
};

struct InstrumenterOptions
{
    Instrumentation instrumentation = Instrumentation::Full;
    std::vector<KernelToInstrument> kernels;
    bool isPartial = false; ///< only the first and the last work-group run
    /// For Trace, those with a line are breakpoints' conditions, and the others are watches.
    std::vector<SourceExpression> expressions{};

    bool operator==(const InstrumenterOptions&) const = default;
};

/// A place in the user's source at which a hook is called.
struct CodeSite
{
    std::string file;
    int line = 0, column = 0;
    std::string action; ///< what a work-item does there: "reads", "branches on", "*"
};

/// The memory that one variable, pointer parameter or image stands for.
struct Region
{
    std::string name;
    AddressSpace space = AddressSpace::Private;
    std::optional<std::uint32_t> parameter{};
    std::uint64_t bytes = 0; ///< of a variable
    std::uint64_t elementBytes = 1;
    Shape rows{}; ///< the lengths of an array's inner axes
    std::uint32_t shift = 0; ///< a shadow cell stands for 2^shift bytes
    std::uint32_t stride = 0; ///< 64-bit words in a cell; 0 if the region needs no shadow
};

enum class AccessKind { Load, Store, Atomic };

/// A place in the source that accesses memory.
struct CountedAccess
{
    CodeSite site; ///< its action is the access's text
    AccessKind kind = AccessKind::Load;
    AddressSpace space = AddressSpace::Global;
    std::uint32_t bytes = 0; ///< for each execution
    std::uint32_t pieceBytes = 0; ///< of one instruction; 0 if its addresses are not sampled
    std::optional<std::uint32_t> byteCounter{}; ///< has the bytes, where only a run can tell them
    bool isImage = false;
};

/// What one execution of a counter's code does on one line.
struct CountedLine
{
    std::string file;
    int line = 0;
    std::uint32_t operations = 0; ///< a rough number of instructions
    std::uint32_t flops = 0, doubleFlops = 0; ///< the first includes the second
    bool promotes = false; ///< a float becomes a double without a cast
};

/// Counts the executions of source code in which each part runs as often as the others.
struct Counter
{
    std::vector<CountedLine> lines;
    std::vector<CountedAccess> accesses;
    std::uint32_t barriers = 0;
    std::optional<std::uint32_t> parent{}; ///< the counter of the code that branches to this, or that first calls it
    std::optional<CodeSite> branch{}; ///< its action is "branch" or "loop"

    /// A sample has two words, and one for each access that is sampled.
    std::uint32_t sampleWords() const
    {
        return 2 + std::ranges::count_if(accesses, [](const CountedAccess& access) { return access.pieceBytes > 0; });
    }
};

/// A kernel's totals are spread over rows of 32 lanes, so that neither groups nor lanes wait for each other.
constexpr std::size_t counterLanes = 32;
constexpr std::size_t counterRows(std::size_t counters)
{
    return std::bit_floor(std::clamp<std::size_t>(4096 / (counters + 1), 8, 256));
}

/// The kernel keeps its name and its parameters. After those come the ones that hooks.cl lists under KILN_PARAMETERS,
/// and then a ulong2 for each of `regions`, with its size and its first shadow word. The top byte of an image's size
/// is that of a pixel.
struct InstrumentedKernel
{
    std::string name;
    std::vector<std::uint32_t> regions;
    std::vector<std::uint32_t>
        counters{}; ///< its own and its helpers', in the order of its totals; the first is its entry
};

struct InstrumentedProgram
{
    std::string text;
    std::vector<CodeSite> sites;
    std::vector<Region> regions;
    std::vector<InstrumentedKernel> kernels;
    /// Stands for all shared virtual allocations, in a program that loads global pointers from memory.
    std::optional<std::uint32_t> sharedRegion;
    std::uint32_t siteBits = 0, tickBits = 0; ///< of a shadow word, which races.cl describes
    bool hasClock = false; ///< it has a barrier, a fence or an asynchronous copy
    bool votes = false; ///< it needs a record for each work-group
    bool synchronises = false; ///< it needs a record for each work-group and each work-item
    std::vector<Counter> counters;
    TraceLayout trace{};
};

} // namespace kiln

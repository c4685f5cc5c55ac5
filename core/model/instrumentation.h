#pragma once

#include "core/model/signature.h"

// What the instrumenter is asked for, and what it tells the worker about the program that it wrote.

namespace kiln {

/// Chooses the hooks that an instrumented program calls.
enum class Instrumentation {
    Bounds, ///< bounds and alignment
    Full, ///< also races, barriers, uninitialised values, integer arithmetic and counts
    NanOrigin, ///< bounds, stores to one element, and the operations that make a NaN
    InfinityOrigin,
};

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

/// The kernel keeps its name and its parameters. After those come the ones that hooks.cl lists under KILN_PARAMETERS,
/// and then a ulong2 for each of `regions`, with its size and its first shadow word.
struct InstrumentedKernel
{
    std::string name;
    std::vector<std::uint32_t> regions;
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
};

} // namespace kiln

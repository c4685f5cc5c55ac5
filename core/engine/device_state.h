#pragma once

#include "core/engine/device_clock.h"
#include "core/engine/program_store.h"
#include "core/opencl/queue.h"

namespace kiln {

/// An allocation with a guard at each end. It outlasts a run, so that guards which stay intact are written only once.
struct GuardedMemory
{
    cl::Memory whole, inner;
    std::array<std::byte, 64> pattern{}; ///< the bytes that both guards repeat
    std::uint64_t patternKey = 0;
    bool isIntact = false; ///< the guards were intact when last read, with no launch since

    std::size_t guardBytes() const { return (whole.bytes() - inner.bytes()) / 2; }
};

struct ResidentBuffer
{
    BufferLayout layout;
    cl::Memory memory;
    bool isOutput = false;
    std::uint64_t rootBytes = 0; ///< of the allocation that it lies in
    std::shared_ptr<GuardedMemory> guarded{}; ///< if `memory` is its inner part
    bool hasParts = false; ///< They are freed only with it, so it is not used again.
};

/// OpenCL objects that only a run needs. They are kept until the next run, so that the inspector can list them.
struct RetainedObjects
{
    std::vector<std::pair<std::string, cl::Queue>> queues;
    std::map<Sampler, cl::SamplerHandle> samplers;
    std::vector<std::pair<std::string, cl::Event>> events; ///< the last event of each step
};

/// What stays on a device between runs.
struct DeviceState
{
    explicit DeviceState(const cl::Device& device)
        : context(device)
        , queue(context)
        , clock(context, queue)
    {
    }

    cl::Context context;
    cl::Queue queue;
    DeviceClock clock;
    ProgramStore programs;
    Plan plan; ///< of the last run
    bool isRunWhole = false; ///< whether the last run reached its end
    std::vector<ResidentBuffer> buffers; ///< in the plan's order of names
    std::vector<ResidentBuffer> previous; ///< some outputs of the previous complete run
    std::vector<cl::Memory> probeMemory; ///< kept for the next probes, since new memory is slow to touch
    RetainedObjects retainedObjects;
    std::shared_ptr<std::byte> guardCopies; ///< pinned, for reading the guards
    std::size_t guardCopyBytes = 0;
};

/// Calls `use(first, bytes)` for consecutive chunks of whole elements that cover a buffer. `bytes` is scratch space of
/// the chunk's size, so the host never holds a copy of the whole buffer.
template<typename Use>
void forEachChunk(const BufferLayout& layout, Use&& use)
{
    constexpr std::uint64_t chunkBytes = std::uint64_t{16} << 20;
    const std::uint64_t step = std::max<std::uint64_t>(chunkBytes / layout.type.size, 1);
    const std::uint64_t count = layout.count();
    Bytes scratch(std::min(step, count) * layout.type.size);
    for (std::uint64_t first = 0; first < count; first += step)
        use(first, std::span(scratch).first(std::min(step, count - first) * layout.type.size));
}

inline std::uint64_t hashOf(const cl::Queue& queue, const ResidentBuffer& buffer)
{
    std::uint64_t hash = 0;
    forEachChunk(buffer.layout, [&](std::uint64_t first, std::span<std::byte> bytes) {
        queue.read(buffer.memory, first * buffer.layout.type.size, bytes);
        hash = hash * 31 + std::hash<std::string_view>()({reinterpret_cast<const char*>(bytes.data()), bytes.size()});
    });
    return hash;
}

} // namespace kiln

#include "core/engine/guards.h"

#include "core/model/text.h"
#include "core/opencl/mapping.h"

#include <bit>
#include <cstring>
#include <random>
#include <utility>

namespace kiln {
namespace {

using GuardPattern = decltype(GuardedMemory::pattern);

constexpr std::size_t largestGuard = std::size_t{64} << 10; // more than a row of most images
constexpr std::size_t smallestGuard = 256;
constexpr std::size_t guardBudget = std::size_t{32} << 20; // for all guards of a run's small buffers
constexpr std::size_t mostGuardCopies = std::size_t{4} << 20; // bytes that are read back at a time

// No byte is 0 or 255, and each buffer has its own, so a copy from one guard to another shows too. Floats lie between
// -2 and 0: a NaN would stay the same under +=, and a tiny number under sin.
GuardPattern guardPattern(std::size_t size, std::uint32_t seed)
{
    std::mt19937 random(seed);
    GuardPattern pattern;
    for (std::size_t i = 0; i < pattern.size(); ++i) {
        const bool isTop = size > 1 && i % std::min(size, sizeof(float)) == std::min(size, sizeof(float)) - 1;
        pattern[i] = static_cast<std::byte>(isTop ? 0xBF : 1 + random() % 254);
    }
    return pattern;
}

/// Returns the bytes that each of the memory's two guards should hold.
Bytes intactGuard(const GuardedMemory& memory)
{
    Bytes guard(memory.guardBytes());
    for (std::size_t done = 0; done < guard.size(); done += memory.pattern.size())
        std::memcpy(&guard[done], memory.pattern.data(), memory.pattern.size());
    return guard;
}

/// The changed elements nearest to the buffer and farthest from it, and their number.
struct GuardDamage
{
    std::int64_t nearest = 0, farthest = 0;
    std::uint64_t count = 0;
};

GuardDamage damageOf(const BufferLayout& layout, const Bytes& pattern, const std::byte* seen, bool isBehind)
{
    GuardDamage damage;
    const std::size_t guardBytes = pattern.size();
    if (std::memcmp(seen, pattern.data(), guardBytes) == 0)
        return damage;
    for (std::size_t distance = 0; distance < guardBytes; ++distance) {
        const std::size_t byte = isBehind ? distance : guardBytes - 1 - distance;
        if (seen[byte] == pattern[byte])
            continue;
        const auto elements = static_cast<std::int64_t>(distance / layout.type.size);
        const std::int64_t index = isBehind ? static_cast<std::int64_t>(layout.count()) + elements : -1 - elements;
        damage.nearest = damage.count == 0 ? index : damage.nearest;
        damage.count += damage.count == 0 || index != damage.farthest ? 1 : 0;
        damage.farthest = index;
    }
    return damage;
}

Finding overrunOf(const GuardDamage& damage, const BufferLayout& layout, const std::string& name)
{
    const std::string more =
        damage.count == 1 ? ""
                          : fmt::format(", and {} more as far as [{}]", formatCount(damage.count - 1), damage.farthest);
    return {.kind = FindingKind::OutOfBounds,
            .message = fmt::format(
                "A kernel wrote {}{}.",
                describeOverrun(fmt::format("{}[{}]", name, damage.nearest), damage.nearest, layout.count()), more),
            .advice = "Check finds the line and the work-item.",
            .buffer = name,
            .isBuffer = true,
            .index = damage.nearest,
            .count = damage.count};
}

} // namespace

// Many buffers share the budget, but a large one keeps guards in proportion to its size. The first guard's size is the
// offset of a sub-buffer, and so must be a multiple of the device's alignment.
std::vector<std::size_t> guardSizes(const Plan& plan, const cl::Device& device)
{
    const auto canHaveGuards = [](const BufferPlan& buffer) { return !buffer.parent && !buffer.layout.image; };
    const auto count = static_cast<std::size_t>(std::ranges::count_if(plan.buffers, canHaveGuards));
    const std::size_t share = guardBudget / 2 / std::max<std::size_t>(count, 1);
    const std::size_t alignment = device.info<cl_uint>(CL_DEVICE_MEM_BASE_ADDR_ALIGN) / 8;
    const auto largestAllocation = device.info<cl_ulong>(CL_DEVICE_MAX_MEM_ALLOC_SIZE);
    std::vector<std::size_t> sizes;
    sizes.reserve(plan.buffers.size());
    for (const BufferPlan& buffer : plan.buffers) {
        const std::size_t bytes = buffer.layout.bytes();
        const std::size_t size =
            std::max(std::bit_floor(std::clamp(std::max(share, bytes / 4), smallestGuard, largestGuard)), alignment);
        sizes.push_back(canHaveGuards(buffer) && bytes + 2 * size <= largestAllocation ? size : 0);
    }
    return sizes;
}

Guards::Guards(DeviceState& device, std::span<const ResidentBuffer> buffers)
    : m_device(device)
    , m_buffers(buffers)
{
    for (std::uint32_t i = 0; i < buffers.size(); ++i) {
        GuardedMemory* memory = buffers[i].guarded.get();
        if (!memory)
            continue;
        m_watched.push_back(i);
        const Type& type = buffers[i].layout.type;
        const std::size_t size = type.isOpaque() ? sizeof(float) : scalarSize(type.components.front().scalar);
        const std::uint64_t key = std::uint64_t{i} << 8 | size;
        if (std::exchange(memory->isIntact, false) && memory->patternKey == key)
            continue;
        memory->pattern = guardPattern(size, i);
        memory->patternKey = key;
        const Bytes guard = intactGuard(*memory);
        device.queue.write(memory->whole, 0, guard);
        device.queue.write(memory->whole, guard.size() + memory->inner.bytes(), guard);
    }
}

void Guards::markIntact()
{
    for (const std::uint32_t position : m_watched)
        m_buffers[position].guarded->isIntact = true;
}

std::size_t Guards::fetch(std::span<const std::uint32_t> positions)
{
    std::size_t count = 0, bytes = 0;
    for (; count < positions.size() && bytes < mostGuardCopies; ++count)
        bytes += 2 * m_buffers[positions[count]].guarded->guardBytes();
    if (bytes > m_device.guardCopyBytes) {
        m_device.guardCopies = cl::allocatePinned(m_device.context, m_device.queue, bytes);
        m_device.guardCopyBytes = bytes;
    }
    std::byte* next = m_device.guardCopies.get();
    for (const std::uint32_t position : positions.first(count)) {
        const GuardedMemory& memory = *m_buffers[position].guarded;
        for (const std::size_t offset : {std::size_t{0}, memory.guardBytes() + memory.inner.bytes()}) {
            m_device.queue.read(memory.whole, offset, {next, memory.guardBytes()}, {.blocks = false});
            next += memory.guardBytes();
        }
    }
    m_device.queue.finish();
    return count;
}

std::vector<Finding> Guards::inspect(std::span<const std::uint32_t> holders)
{
    std::vector<Finding> findings;
    std::vector<std::uint32_t> intact;
    for (std::span<const std::uint32_t> left = m_watched; !left.empty();) {
        const std::size_t count = fetch(left);
        const std::byte* next = m_device.guardCopies.get();
        for (const std::uint32_t position : left.first(count)) {
            const BufferLayout& layout = m_buffers[position].layout;
            const Bytes guard = intactGuard(*m_buffers[position].guarded);
            const std::size_t before = findings.size();
            for (const bool isBehind : {false, true}) {
                if (const GuardDamage damage = damageOf(layout, guard, next, isBehind); damage.count > 0)
                    findings.push_back(overrunOf(
                        damage, layout, m_buffers[std::ranges::find(holders, position) - holders.begin()].layout.name));
                next += guard.size();
            }
            if (findings.size() == before)
                intact.push_back(position);
        }
        left = left.subspan(count);
    }
    m_watched = std::move(intact);
    return findings;
}

} // namespace kiln

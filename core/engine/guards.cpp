#include "core/engine/guards.h"

#include "core/model/text.h"
#include "core/opencl/mapping.h"

#include <cstring>
#include <random>
#include <utility>

namespace kiln {
namespace {

// No byte is 0 or 255, and each buffer has its own, so a copy from one guard to another shows too. Floats lie between
// -2 and 0: a NaN would stay the same under +=, and a tiny number under sin.
Bytes guardPattern(std::size_t size, std::uint32_t seed)
{
    constexpr std::size_t period = 64;
    std::mt19937 random(seed);
    Bytes pattern(guardBytes);
    for (std::size_t i = 0; i < period; ++i) {
        const bool isTop = size > 1 && i % std::min(size, sizeof(float)) == std::min(size, sizeof(float)) - 1;
        pattern[i] = static_cast<std::byte>(isTop ? 0xBF : 1 + random() % 254);
    }
    for (std::size_t done = period; done < guardBytes; done *= 2)
        std::memcpy(&pattern[done], pattern.data(), done);
    return pattern;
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

} // namespace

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
        device.queue.write(memory->whole, 0, memory->pattern, {.blocks = false});
        device.queue.write(memory->whole, guardBytes + memory->inner.bytes(), memory->pattern);
    }
}

void Guards::vouch()
{
    for (const std::uint32_t position : m_watched)
        m_buffers[position].guarded->isIntact = true;
}

std::vector<Finding> Guards::inspect(std::span<const std::uint32_t> holders)
{
    if (const std::size_t bytes = m_watched.size() * 2 * guardBytes; bytes > m_device.guardCopyBytes) {
        m_device.guardCopies = cl::allocatePinned(m_device.context, m_device.queue, bytes);
        m_device.guardCopyBytes = bytes;
    }
    std::byte* next = m_device.guardCopies.get();
    for (const std::uint32_t position : m_watched) {
        const GuardedMemory& memory = *m_buffers[position].guarded;
        for (const std::size_t offset : {std::size_t{0}, guardBytes + memory.inner.bytes()}) {
            m_device.queue.read(memory.whole, offset, {next, guardBytes}, {.blocks = false});
            next += guardBytes;
        }
    }
    m_device.queue.finish();

    std::vector<Finding> findings;
    next = m_device.guardCopies.get();
    std::erase_if(m_watched, [&](std::uint32_t position) {
        const BufferLayout& layout = m_buffers[position].layout;
        const std::string& name = m_buffers[std::ranges::find(holders, position) - holders.begin()].layout.name;
        const std::size_t before = findings.size();
        for (const bool isBehind : {false, true}) {
            const GuardDamage damage = damageOf(layout, m_buffers[position].guarded->pattern, next, isBehind);
            next += guardBytes;
            if (damage.count == 0)
                continue;
            const std::string more = damage.count == 1 ? ""
                                                       : fmt::format(", and {} more as far as [{}]",
                                                                     formatCount(damage.count - 1), damage.farthest);
            findings.push_back({.kind = FindingKind::OutOfBounds,
                                .message = fmt::format("A kernel wrote {}{}.",
                                                       describeOverrun(fmt::format("{}[{}]", name, damage.nearest),
                                                                       damage.nearest, layout.count()),
                                                       more),
                                .advice = "Check finds the line and the work-item.",
                                .buffer = name,
                                .isBuffer = true,
                                .index = damage.nearest,
                                .count = damage.count});
        }
        return findings.size() > before;
    });
    return findings;
}

} // namespace kiln

#include "core/data/scans/reader.h"

namespace kiln {

Arena::Arena(Allocate allocate)
    : m_allocate(std::move(allocate))
{
    if (!m_allocate) // not cleared, so that pages that are never used cost nothing
        m_allocate = [](std::size_t bytes) {
            return std::shared_ptr<std::byte>(static_cast<std::byte*>(::operator new(bytes)),
                                              [](std::byte* start) { ::operator delete(start); });
        };
}

std::span<std::byte> Arena::take(std::size_t bytes)
{
    constexpr std::size_t alignment = 16;
    const std::size_t padded = (bytes + alignment - 1) / alignment * alignment;
    auto area = std::ranges::find_if(m_areas, [&](const Area& known) { return known.size - known.used >= padded; });
    if (area == m_areas.end()) {
        const std::size_t size = std::max(padded, blockBytes);
        area = m_areas.insert(area, {m_allocate(size), size});
    }
    area->used += padded;
    return {area->start.get() + area->used - padded, bytes};
}

void Arena::clear()
{
    m_held.clear();
    std::erase_if(m_areas, [](const Area& area) { return area.size > blockBytes; });
    for (Area& area : m_areas)
        area.used = 0;
}

Reader::Read inElementsOf(std::size_t size, Reader::Read elements)
{
    return [size, elements = std::move(elements)](std::uint64_t offset, std::uint64_t bytes, Arena& arena) {
        const std::uint64_t first = offset / size;
        const std::uint64_t end = (offset + bytes + size - 1) / size;
        return elements(first, end - first, arena).subspan(offset % size, bytes);
    };
}

} // namespace kiln

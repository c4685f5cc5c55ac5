#pragma once

#include "core/model/plan.h"

namespace kiln {

/// Memory for one step of a scan. All scans share it, so memory use does not grow with the number of scans.
class Arena
{
public:
    using Allocate = std::function<std::shared_ptr<std::byte>(std::size_t)>;

    static constexpr std::size_t blockBytes = std::size_t{32} << 20;

    /// The memory comes from the heap, unless `allocate` is given.
    explicit Arena(Allocate allocate = {});

    /// The memory that these two functions return is valid until clear().
    std::span<std::byte> take(std::size_t bytes);
    void hold(std::shared_ptr<void> object) { m_held.push_back(std::move(object)); }
    void clear();

private:
    struct Area
    {
        std::shared_ptr<std::byte> start;
        std::size_t size = 0, used = 0;
    };

    Allocate m_allocate;
    std::vector<Area> m_areas;
    std::vector<std::shared_ptr<void>> m_held;
};

/// Reads any part of a buffer, or of data that is computed in its place.
struct Reader
{
    /// Takes a start and a length. The result is valid until the arena is cleared.
    using Read = std::function<std::span<const std::byte>(std::uint64_t, std::uint64_t, Arena&)>;

    BufferLayout layout;
    Read bytes;
    bool isInPlace = false; ///< reading copies nothing
    std::size_t inputBytes = 0; ///< input bytes read for each element, if the reader computes its elements

    std::span<const std::byte> elements(std::uint64_t first, std::uint64_t count, Arena& arena) const
    {
        return bytes(first * layout.type.size, count * layout.type.size, arena);
    }
    std::size_t weight() const { return layout.type.size + inputBytes; }
};

/// Reads bytes through a function that reads only whole elements.
Reader::Read inElementsOf(std::size_t size, Reader::Read elements);

} // namespace kiln

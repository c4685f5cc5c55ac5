#include "core/ipc/cbor_bounds.h"

#include "core/ipc/damage.h"

#include <vector>

namespace kiln::ipc {

void checkCborBounds(std::span<const std::uint8_t> bytes)
{
    constexpr std::size_t deepest = 512; // steps and types nest 64 deep, at a few levels each
    constexpr std::size_t mostItems = 32'000'000;
    enum Major { ByteString = 2, Text, Array, Map, Tag };
    const auto require = [](bool holds) {
        if (!holds)
            throw Damage("its fields are malformed, or too many");
    };
    const auto take = [&](std::uint64_t count) {
        require(count <= bytes.size());
        const auto taken = bytes.first(count);
        bytes = bytes.subspan(count);
        return taken;
    };
    std::vector<std::uint64_t> open{1}; // how many items each enclosing container has yet to come
    for (std::size_t items = 0; !open.empty();) {
        if (open.back()-- == 0) {
            open.pop_back();
            continue;
        }
        const std::uint8_t head = take(1)[0];
        const int major = head >> 5, minor = head & 31;
        require(minor < 28 && major != Tag && ++items <= mostItems && open.size() <= deepest);
        std::uint64_t value = minor < 24 ? minor : 0;
        for (const std::uint8_t byte : take(minor < 24 ? 0 : 1U << (minor - 24)))
            value = value << 8 | byte;
        if (major == ByteString || major == Text) {
            take(value);
        } else if (major == Array || major == Map) {
            require(value <= bytes.size());
            open.push_back(major == Map ? 2 * value : value);
        }
    }
}

} // namespace kiln::ipc

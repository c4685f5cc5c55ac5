#include "core/data/scans/pairing.h"

#include "core/data/parallel.h"
#include "core/model/error.h"
#include "core/model/text.h"

#include <cstring>

namespace kiln {
namespace {

using Pair = Pairing::Pair;

template<typename T>
T stored(const std::byte* from)
{
    T value{};
    std::memcpy(&value, from, sizeof(T));
    return value;
}

template<typename T>
T nearest(long double value)
{
    if constexpr (std::is_integral_v<T>) {
        using Limits = std::numeric_limits<T>;
        return std::isnan(value)
                 ? 0
                 : static_cast<T>(std::clamp<long double>(std::rint(value), Limits::min(), Limits::max()));
    } else {
        return static_cast<T>(value);
    }
}

template<typename T>
void measureAlike(const Column& actual, const Column& expected, Pairing::Deviations& out)
{
    const Column a = actual; // copies, which writing to `out` cannot change
    const Column b = expected;
    for (std::size_t i = 0; i < a.count; ++i)
        out[i] = deviationOf(stored<T>(a.start + i * a.stride), stored<T>(b.start + i * b.stride));
}

/// The distance is counted in ULPs of the buffer's own type, and is at least one for numbers that differ.
template<typename T>
Deviation mixedDeviationOf(T value, long double wanted)
{
    const auto got = static_cast<long double>(value);
    if (!std::isfinite(got) || !std::isfinite(wanted))
        return deviationOf(static_cast<double>(got), static_cast<double>(wanted));
    const Deviation rounded = deviationOf(value, nearest<T>(wanted));
    const std::uint64_t steps = rounded.isFinite ? rounded.steps : std::numeric_limits<std::uint64_t>::max();
    return {static_cast<double>(got - wanted), static_cast<double>(wanted),
            std::max<std::uint64_t>(steps, got == wanted ? 0 : 1), true};
}

template<typename T>
void measureMixed(const Column& actual, const Column& expected, Pairing::Deviations& out)
{
    for (std::size_t i = 0; i < actual.count; ++i)
        out[i] = mixedDeviationOf(stored<T>(actual.start + i * actual.stride),
                                  exactly(loadScalar(expected.scalar, expected.start + i * expected.stride)));
}

/// The last component that starts at or before an offset.
std::uint32_t componentAt(const Type& type, std::size_t offset)
{
    const auto next = std::ranges::upper_bound(type.components, offset, {}, &Component::offset);
    return static_cast<std::uint32_t>(std::max<std::ptrdiff_t>(next - type.components.begin() - 1, 0));
}

} // namespace

void Pairing::Chunk::measure(const Pair& pair, std::uint64_t first, std::size_t count, Deviations& out) const
{
    pair.measure({actual + first * actualSize + pair.actual.offset, actualSize, count, pair.actual.scalar},
                 {expected + first * expectedSize + pair.expected.offset, expectedSize, count, pair.expected.scalar},
                 out);
}

bool Pairing::Chunk::isIdentical(std::uint64_t first, std::uint64_t count) const
{
    return isAlike && std::memcmp(actual + first * actualSize, expected + first * actualSize, count * actualSize) == 0;
}

Pairing::Pairing(Reader actual, Expected expected)
    : m_actual(std::move(actual))
    , m_expected(std::move(expected))
    , m_isAlike(sameLayout(layout().type, m_expected.reader.layout.type))
{
    const BufferLayout& other = m_expected.reader.layout;
    const Type& own = layout().type;
    if (own.isOpaque())
        refuse("Kiln cannot look into the type {}, so it cannot compare {}.", own.name, inQuotes(layout().name));
    if (other.count() != layout().count()
        || (!m_expected.type && other.type.components.size() != own.components.size()))
        refuse(
            "{} has {} of {}, and {} has {} of {}. Choose a buffer with as many elements, and as many numbers in each.",
            inQuotes(layout().name), plural(layout().count(), "element"), own.name, inQuotes(other.name),
            formatCount(other.count()), other.type.name);
    const Type& left = m_expected.type ? *m_expected.type : own;
    const Type& right = m_expected.type ? *m_expected.type : other.type;
    const bool isOwn = sameLayout(left, own);
    for (std::uint32_t c = 0; c < left.components.size(); ++c) {
        const Component& number = left.components[c];
        const auto measure = visitScalar(number.scalar, [&]<typename T>(T) {
            return number.scalar == right.components[c].scalar ? &measureAlike<T> : &measureMixed<T>;
        });
        m_pairs.push_back({number, right.components[c], isOwn ? c : componentAt(own, number.offset), measure});
    }
}

Pairing::Chunk Pairing::read(std::uint64_t first, std::uint64_t count, Arena& arena) const
{
    return {m_actual.elements(first, count, arena).data(), m_expected.reader.elements(first, count, arena).data(),
            layout().type.size, m_expected.reader.layout.type.size, m_isAlike};
}

Reader Pairing::reference() const
{
    const Reader& other = m_expected.reader;
    if (m_isAlike)
        return {layout(), other.bytes, other.isInPlace};
    const std::size_t size = layout().type.size;
    const auto convert = [other, pairs = m_pairs, size](std::uint64_t first, std::uint64_t count, Arena& arena) {
        const std::byte* from = other.elements(first, count, arena).data();
        const std::span<std::byte> out = arena.take(count * size);
        inParallel(count, size * 8, [&](std::uint64_t start, std::uint64_t length) {
            std::memset(out.data() + start * size, 0, length * size);
            for (std::uint64_t i = start; i < start + length; ++i) {
                for (const Pair& pair : pairs) {
                    const std::byte* number = from + i * other.layout.type.size + pair.expected.offset;
                    visitScalar(pair.actual.scalar, [&]<typename T>(T value) {
                        value = nearest<T>(exactly(loadScalar(pair.expected.scalar, number)));
                        std::memcpy(&out[i * size + pair.actual.offset], &value, sizeof(T));
                    });
                }
            }
        });
        return std::span<const std::byte>(out);
    };
    return {layout(), inElementsOf(size, convert), false, other.weight()};
}

Reader Pairing::difference(const BufferLayout& layout) const
{
    const std::size_t size = layout.type.size;
    const auto subtract = [self = *this, size](std::uint64_t first, std::uint64_t count, Arena& arena) {
        const Chunk chunk = self.read(first, count, arena);
        const std::span<std::byte> out = arena.take(count * size);
        inParallel(count, size * 2, [&](std::uint64_t start, std::uint64_t length) {
            for (std::uint64_t block = start; block < start + length; block += blockLength) {
                const std::uint64_t end = std::min(block + blockLength, start + length);
                std::memset(&out[block * size], 0, (end - block) * size);
                if (chunk.isIdentical(block, end - block))
                    continue;
                for (const Pair& pair : self.pairs()) {
                    Deviations deviations;
                    chunk.measure(pair, block, end - block, deviations);
                    for (std::uint64_t i = block; i < end; ++i) {
                        // Several numbers of a union can share a place, and one that is equal must not hide the others.
                        if (const double difference = deviations[i - block].difference; difference != 0)
                            std::memcpy(&out[i * size + pair.shown * sizeof(double)], &difference, sizeof(double));
                    }
                }
            }
        });
        return std::span<const std::byte>(out);
    };
    return {layout, inElementsOf(size, subtract), false, weight()};
}

} // namespace kiln

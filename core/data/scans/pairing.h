#pragma once

#include "core/data/deviation.h"
#include "core/data/numbers.h"
#include "core/data/scans/reader.h"

namespace kiln {

/// What a buffer is compared with, in its own layout.
struct Expected
{
    Reader reader;
    Tolerance tolerance;
    std::optional<Type> type; ///< if set, both sides are compared as this type's components
};

/// Pairs each number of a buffer with the matching number of its reference.
class Pairing
{
public:
    using Deviations = std::array<Deviation, blockLength>;

    struct Pair
    {
        Component actual, expected;
        std::uint32_t shown = 0; ///< the buffer's component that holds it
        void (*measure)(const Column& actual, const Column& expected, Deviations&) = nullptr;
    };

    /// The same range of elements from the buffer and from its reference.
    struct Chunk
    {
        const std::byte *actual = nullptr, *expected = nullptr;
        std::size_t actualSize = 0, expectedSize = 0;
        bool isAlike = false; ///< both sides have the same layout

        /// Computes the deviations of at most one block of elements.
        void measure(const Pair& pair, std::uint64_t first, std::size_t count, Deviations& out) const;
        /// A quick test that lets the caller skip elements which cannot differ.
        bool isIdentical(std::uint64_t first, std::uint64_t count) const;
    };

    /// Throws if the buffer and the reference cannot be compared.
    Pairing(Reader actual, Expected expected);

    const BufferLayout& layout() const { return m_actual.layout; }
    const Tolerance& tolerance() const { return m_expected.tolerance; }
    const std::vector<Pair>& pairs() const { return m_pairs; }
    std::size_t weight() const { return m_actual.weight() + m_expected.reader.weight(); }

    Chunk read(std::uint64_t first, std::uint64_t count, Arena& arena) const;

    /// The reference in the buffer's layout. A number that does not fit becomes the nearest that does.
    Reader reference() const;
    /// `layout` is from layoutOf().
    Reader difference(const BufferLayout& layout) const;

private:
    Reader m_actual;
    Expected m_expected;
    bool m_isAlike;
    std::vector<Pair> m_pairs;
};

} // namespace kiln

#pragma once

#include "core/formats/data/mapping.h"

namespace kiln {

/// Says that a float type cannot hold an integer, and what to do.
std::string describeRounding(std::string_view integer, Scalar scalar, const std::byte* rounded);

/// Writes a file's number as a scalar, or refuses it. An integer must keep its value, unless a scale asks for rounding.
void convertNumber(const Number& value, const std::optional<Number>& scale, Scalar scalar, std::byte* to);

/// Turns a file's items into a buffer's bytes, in whatever portions they arrive.
class Converter
{
public:
    Converter(const Contents& contents, Mapping mapping, const std::optional<Number>& scale, PieceSink sink);

    void add(Bytes items);

private:
    Bytes convert(const std::byte* items, std::size_t groups) const;
    [[noreturn]] void refuseAt(std::uint64_t group, const Move& move, const std::byte* number) const;

    const Contents& m_contents;
    Mapping m_mapping;
    std::optional<Number> m_scale;
    PieceSink m_sink;
    std::size_t m_stride; ///< a group's bytes in the file
    bool m_isCopy;
    std::uint64_t m_done = 0; ///< the number of groups converted so far
    Bytes m_rest; ///< the start of a group that has not fully arrived
};

} // namespace kiln

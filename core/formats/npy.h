#pragma once

#include "core/model/types.h"

namespace kiln {

/// The header of a NumPy .npy file of plain numbers.
struct NpyHeader
{
    Scalar scalar = Scalar::Float;
    bool bigEndian = false;
    bool fortranOrder = false;
    Shape shape;
    std::uint64_t dataOffset = 0;
};

/// NumPy itself refuses longer headers unless told to trust the file.
constexpr std::size_t longestNpyHeader = 10'000 + 12;

/// From the start of a file: all of it, or at least longestNpyHeader bytes.
NpyHeader parseNpyHeader(std::string_view bytes);

/// For little-endian data in C order.
std::string printNpyHeader(Scalar scalar, const Shape& shape);

} // namespace kiln

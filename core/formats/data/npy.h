#pragma once

#include "core/formats/data/contents.h"

#include <array>

namespace kiln {

constexpr std::string_view npyMagic = "\x93NUMPY";
/// NumPy's type codes, in the order of Scalar. The last is how NumPy saves the bfloat16 of ml_dtypes.
constexpr std::array<std::string_view, scalarCount> npyCodes{"i1", "u1", "i2", "u2", "i4", "u4",
                                                             "i8", "u8", "f2", "f4", "f8", "V2"};

/// Returns up to `count` bytes from `offset`.
using PartReader = std::function<std::string(std::uint64_t offset, std::size_t count)>;

/// Completes `contents`, which names a file of `size` bytes.
Contents examineNpy(Contents contents, std::uint64_t size, const PartReader& read);

/// A buffer as a NumPy array.
struct NumpyForm
{
    std::string description; ///< of the dtype, as a Python literal
    Shape shape; ///< with an axis for a vector's lanes
    bool isPadded = false; ///< In the buffer, an unused fourth lane follows each three.
};

NumpyForm numpyFormOf(const BufferLayout& layout);

/// Whether the type is a struct or a union, or an array of them.
bool holdsRecords(const Type& type);

} // namespace kiln

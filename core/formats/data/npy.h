#pragma once

#include "core/formats/data/contents.h"

#include <array>

namespace kiln {

constexpr std::string_view npyMagic = "\x93NUMPY";
/// NumPy's type codes, in the order of Scalar.
constexpr std::array<std::string_view, 11> npyCodes{"i1", "u1", "i2", "u2", "i4", "u4", "i8", "u8", "f2", "f4", "f8"};

Contents examineNpy(const std::filesystem::path& path);

/// Whether the type is a struct or a union, or an array of them.
bool holdsRecords(const Type& type);

} // namespace kiln

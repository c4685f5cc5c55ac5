#pragma once

#include "core/model/plan.h"

#include <span>

namespace kiln {

/// The contents of data files, by Generator::Array's key.
using ArrayStore = std::map<std::string, Bytes>;

/// Fills `out` with whole elements, from element `first` on. The bytes depend on nothing but the arguments: not on the
/// machine, its cores or how the buffer is cut into calls. Padding is zero, except in raw files.
void generate(const Generator& generator, const BufferLayout& layout, const ArrayStore& arrays, std::uint64_t first,
              std::span<std::byte> out);

} // namespace kiln

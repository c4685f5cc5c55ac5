#pragma once

#include "core/data/parallel.h"
#include "core/model/plan.h"

#include <memory>
#include <span>

namespace kiln {

struct StoredArray
{
    std::span<const std::byte> bytes;
    std::shared_ptr<const void> owner;

    static StoredArray of(Bytes contents)
    {
        const auto owner = std::make_shared<const Bytes>(std::move(contents));
        return {*owner, owner};
    }
};

/// The contents of data files and computed data, by Generator::Array's key.
using ArrayStore = std::map<std::string, StoredArray>;

/// Fills `out` with whole elements, from element `first` on. The bytes depend on nothing but the arguments: not on the
/// machine, its cores or how the buffer is cut into calls. Padding is zero, except in raw files.
void generate(const Generator& generator, const BufferLayout& layout, const ArrayStore& arrays, std::uint64_t first,
              std::span<std::byte> out, std::uint64_t cores = coreCount());

} // namespace kiln

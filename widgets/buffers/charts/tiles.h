#pragma once

#include "core/model/queries.h"

#include <memory>

namespace kiln {

class Questions;

/// The answer to a tile of a plane. A query covers only whole rows, so a short last row is fetched separately.
struct TileAnswer
{
    std::shared_ptr<const query::Tile::Answer> rows, shortRow; ///< either may be null

    explicit operator bool() const { return rows || shortRow; }
    bool operator==(const TileAnswer&) const = default;
};

/// Returns an empty answer until both parts have arrived. `count` is the number of the source's elements.
TileAnswer needTile(Questions& questions, const query::Tile& tile, std::uint64_t count);

/// Joins both parts into one answer, with 0 in cells that lie wholly past the end.
std::shared_ptr<const query::Tile::Answer> joined(const query::Tile& tile, const TileAnswer& answer);

} // namespace kiln

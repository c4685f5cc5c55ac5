#include "widgets/buffers/charts/tiles.h"

#include "widgets/buffers/charts/picture.h"
#include "widgets/buffers/charts/questions.h"

namespace kiln {

TileAnswer needTile(Questions& questions, const query::Tile& tile, std::uint64_t count)
{
    query::Tile rows = tile, shortRow = tile;
    rows.height = std::min(tile.height, (count - tile.first) / tile.width);
    shortRow.first += rows.height * tile.width;
    shortRow.width = count - shortRow.first;
    shortRow.height = shortRow.rows = 1;
    shortRow.y = 0;
    const bool hasRows = tile.y < rows.height;
    const bool hasShortRow =
        rows.height < tile.height && tile.y + tile.rows * tile.step > rows.height && tile.x < shortRow.width;
    TileAnswer answer{hasRows ? questions.need(rows) : nullptr, hasShortRow ? questions.need(shortRow) : nullptr};
    return hasRows == bool(answer.rows) && hasShortRow == bool(answer.shortRow) ? answer : TileAnswer();
}

std::shared_ptr<const query::Tile::Answer> joined(const query::Tile& tile, const TileAnswer& answer)
{
    if (!answer.rows || !answer.shortRow)
        return answer.rows ? answer.rows : answer.shortRow;
    auto all = std::make_shared<query::Tile::Answer>(*answer.rows);
    const bool isNewRow = (tile.height - 1 - tile.y) % tile.step == 0;
    all->rows += isNewRow ? 1 : 0;
    const std::size_t rowLength = all->columns * tile.components.size();
    all->values.resize(all->rows * rowLength);
    double* cell = &all->values[all->values.size() - rowLength];
    // The block's mean leaves out this one row, but no anomaly is lost.
    for (const double value : answer.shortRow->values) {
        if (isNewRow || tile.extremes || !std::isfinite(value))
            *cell = *worstAnomaly(std::array{*cell, value});
        ++cell;
    }
    return all;
}

} // namespace kiln

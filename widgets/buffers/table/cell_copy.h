#pragma once

#include "core/session/data_controller.h"
#include "widgets/buffers/table/table_shape.h"
#include "widgets/buffers/view/cell_text.h"

namespace kiln {

/// A rectangle of a table, with both ends included.
struct CellRange
{
    std::uint64_t top = 0, bottom = 0;
    int left = 0, right = 0;
};

constexpr std::uint64_t mostCopiedCells = 1'000'000;

struct CopiedCells
{
    std::string text; ///< tabs between the cells, and line ends between the rows
    std::uint64_t count = 0;
    bool isCut = false; ///< to the whole rows that fit mostCopiedCells
};

/// Reads the cells a piece at a time, so that neither the window nor a run waits for it. `task` holds each piece's
/// handle in turn.
void copyCells(DataController& service, DataSource source, TableShape shape, NumberFormat format, CellRange range,
               Reply<CopiedCells> reply, Task& task);

} // namespace kiln

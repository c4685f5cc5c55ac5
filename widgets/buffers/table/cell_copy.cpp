#include "widgets/buffers/table/cell_copy.h"

namespace kiln {
namespace {

constexpr std::uint64_t copyPieceBytes = 1 << 20;
constexpr std::uint64_t pieceCells = 1 << 14;

struct CopyState
{
    DataController& service;
    DataSource source;
    TableShape shape;
    NumberFormat format;
    CellRange range;
    Reply<CopiedCells> reply;
    Task& task;
    CopiedCells copied;
    std::uint64_t row = range.top; ///< the next one

    std::uint64_t width() const { return range.right - range.left + 1; }

    /// The callbacks hold `self`, which keeps this object alive.
    void askForPiece(const std::shared_ptr<CopyState>& self)
    {
        const std::uint64_t rowBytes = shape.elementsPerRow() * shape.layout().type.size;
        const std::uint64_t rows = std::clamp<std::uint64_t>(std::min(copyPieceBytes / rowBytes, pieceCells / width()),
                                                             1, range.bottom - row + 1);
        const std::uint64_t first = shape.cellAt(row, range.left).element;
        const std::uint64_t last = shape.cellAt(row + rows - 1, range.right).element;
        const auto done = [this, self, rows, first](const query::Elements::Answer& answer) {
            append(rows, first, answer.bytes);
            if (row > range.bottom)
                return reply.done(std::move(copied));
            reply.progress(static_cast<double>(row - range.top) / static_cast<double>(range.bottom - range.top + 1));
            askForPiece(self);
        };
        task = service.ask(query::Elements{source, std::min(first, shape.layout().count()), last - first + 1},
                           {done, reply.failed});
    }

    void append(std::uint64_t rows, std::uint64_t first, const Bytes& bytes)
    {
        const Type& type = shape.layout().type;
        for (const std::uint64_t end = row + rows; row < end; ++row) {
            for (int column = range.left; column <= range.right; ++column) {
                const auto [element, component] = shape.cellAt(row, column);
                if (!component)
                    break;
                if (copied.count++ > 0)
                    copied.text += column == range.left ? '\n' : '\t';
                copied.text += cellText(type, *component, &bytes.at((element - first) * type.size), format);
            }
        }
    }
};

} // namespace

void copyCells(DataController& service, DataSource source, TableShape shape, NumberFormat format, CellRange range,
               Reply<CopiedCells> reply, Task& task)
{
    const auto state = std::make_shared<CopyState>(
        CopyState{service, std::move(source), std::move(shape), format, range, std::move(reply), task});
    const std::uint64_t mostRows = mostCopiedCells / state->width();
    state->copied.isCut = range.bottom - range.top >= mostRows;
    state->range.bottom = std::min(range.bottom, range.top + mostRows - 1);
    state->askForPiece(state);
}

} // namespace kiln

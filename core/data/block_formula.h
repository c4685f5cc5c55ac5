#pragma once

#include "core/data/block_expression.h"
#include "core/model/plan.h"

namespace kiln {

/// The coordinates that a formula sees for a flat index.
struct Grid
{
    explicit Grid(const Shape& shape);

    std::uint64_t x(std::uint64_t i) const { return i % width; }
    std::uint64_t y(std::uint64_t i) const { return i / width % height; }
    std::uint64_t z(std::uint64_t i) const { return i / width / height % depth; }

    std::uint64_t width, height, depth;
};

/// Fills elements from a formula a block at a time, with the bytes that evaluating each element would give.
class BlockFormula
{
public:
    static constexpr std::size_t length = ValueBlock::length;

    /// False if the elements are too few to justify the set-up, or a huge struct's formulas would need too much memory.
    static bool isWorthwhile(const Generator::Formula& formula, std::uint64_t count);

    /// The formula must outlive this.
    BlockFormula(const Generator::Formula& formula, const BufferLayout& layout);

    /// Takes at most `length` elements. If it returns false, the caller must evaluate each of them, which may throw.
    bool fill(std::uint64_t first, std::size_t count, std::byte* out);

private:
    void setVariables(std::uint64_t first, std::size_t count);

    const std::vector<Slot>& m_slots;
    Grid m_grid;
    std::size_t m_elementSize;
    std::vector<ValueBlock> m_variables; ///< i, x, y and z
    std::array<bool, 4> m_isUsed{}; ///< indexed like m_variables
    std::vector<std::optional<BlockExpression>> m_expressions; ///< by slot; absent where it repeats the one before
};

} // namespace kiln

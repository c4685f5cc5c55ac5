#include "core/data/block_formula.h"

#include "core/data/wide.h"

#include <cmath>
#include <cstring>
#include <limits>

namespace kiln {
namespace {

std::uint64_t extentFromEnd(const Shape& shape, std::size_t position)
{
    return position < shape.size() ? shape[shape.size() - 1 - position] : 1;
}

bool repeatsLastSlot(const std::vector<Slot>& slots, std::size_t index)
{
    return index > 0 && slots[index].value == slots[index - 1].value;
}

KILN_WIDE void countFrom(double start, std::span<double> values)
{
    const auto count = static_cast<int>(values.size()); // only an int converts to a double in vectors
    for (int i = 0; i < count; ++i)
        values[i] = start + i;
}

/// Whether storeScalar() takes every value.
template<typename T>
bool fitsType(ValueBlock& block)
{
    if constexpr (std::is_integral_v<T>) {
        const auto lowest = static_cast<double>(std::numeric_limits<T>::min());
        const auto highest = static_cast<double>(std::numeric_limits<T>::max());
        double misfit = 0;
        for (const double value : block.values)
            misfit = value >= lowest && value <= highest && value == std::trunc(value) ? misfit : 1;
        return misfit == 0 && block.isBelow(ValueBlock::exactLimit);
    } else { // a NaN's sign and payload depend on the instructions used, so no NaN passes
        constexpr double largestHalf = 65504;
        return block.isBelow(std::is_same_v<T, Half>       ? largestHalf
                             : std::is_same_v<T, BFloat16> ? BFloat16::largest
                                                           : static_cast<double>(std::numeric_limits<T>::max()));
    }
}

template<typename T>
void convertValues(const double* __restrict from, std::size_t count, std::size_t stride, std::byte* __restrict to)
{
    for (std::size_t i = 0; i < count; ++i) {
        const auto value = static_cast<T>(from[i]);
        std::memcpy(to + i * stride, &value, sizeof(T));
    }
}

KILN_WIDE bool storeBlock(ValueBlock& block, Scalar scalar, std::size_t count, std::size_t stride, std::byte* to)
{
    return visitScalar(scalar, [&]<typename T>(T) {
        if (!fitsType<T>(block))
            return false;
        if (stride == sizeof(T)) // with a constant stride, the loop is vectorised
            convertValues<T>(block.values.data(), count, sizeof(T), to);
        else
            convertValues<T>(block.values.data(), count, stride, to);
        return true;
    });
}

} // namespace

Grid::Grid(const Shape& shape)
    : width(extentFromEnd(shape, 0))
    , height(extentFromEnd(shape, 1))
    , depth(extentFromEnd(shape, 2))
{
}

bool BlockFormula::isWorthwhile(const Generator::Formula& formula, std::uint64_t count)
{
    constexpr std::size_t mostNodes = 4096;
    std::size_t nodes = 0;
    for (std::size_t slot = 0; slot < formula.numbers.size(); ++slot)
        nodes += repeatsLastSlot(formula.numbers, slot) ? 0 : formula.numbers[slot].value.nodes.size();
    return count >= length && nodes <= mostNodes;
}

BlockFormula::BlockFormula(const Generator::Formula& formula, const BufferLayout& layout)
    : m_slots(formula.numbers)
    , m_grid(layout.shape)
    , m_elementSize(layout.type.size)
    , m_variables(4)
    , m_expressions(m_slots.size())
{
    for (std::size_t slot = 0; slot < m_slots.size(); ++slot) {
        if (repeatsLastSlot(m_slots, slot))
            continue;
        for (const Expression::Node& node : m_slots[slot].value.nodes) {
            if (node.op == Expression::Op::Variable)
                m_isUsed.at(node.a) = true;
        }
        m_expressions[slot].emplace(m_slots[slot].value, m_variables);
    }
}

bool BlockFormula::fill(std::uint64_t first, std::size_t count, std::byte* out)
{
    setVariables(first, count);
    ValueBlock* values = nullptr;
    for (std::size_t slot = 0; slot < m_slots.size(); ++slot) {
        if (auto& expression = m_expressions[slot])
            values = expression->evaluate();
        if (!values || !storeBlock(*values, m_slots[slot].scalar, count, m_elementSize, out + m_slots[slot].offset))
            return false;
    }
    return true;
}

// The results beyond `count` are never stored, so any values will do there.
void BlockFormula::setVariables(std::uint64_t first, std::size_t count)
{
    for (ValueBlock& variable : m_variables)
        variable.bound = static_cast<double>(first + length);
    if (m_isUsed[0])
        countFrom(static_cast<double>(first), m_variables[0].values);
    if (!m_isUsed[1] && !m_isUsed[2] && !m_isUsed[3])
        return;
    std::uint64_t x = m_grid.x(first), y = m_grid.y(first), z = m_grid.z(first);
    for (std::size_t done = 0; done < count; x = 0) {
        const std::size_t run = std::min<std::uint64_t>(m_grid.width - x, count - done);
        countFrom(static_cast<double>(x), std::span(m_variables[1].values).subspan(done, run));
        std::fill_n(&m_variables[2].values[done], run, static_cast<double>(y));
        std::fill_n(&m_variables[3].values[done], run, static_cast<double>(z));
        done += run;
        if (++y == m_grid.height) {
            y = 0;
            z = z + 1 == m_grid.depth ? 0 : z + 1;
        }
    }
}

} // namespace kiln

#include "core/data/linear_formula.h"

#include "core/data/block_expression.h"
#include "core/data/wide.h"

#include <cmath>
#include <cstring>

namespace kiln {
namespace {

using Op = Expression::Op;

struct Line
{
    double start = 0, step = 1;
};

/// If the node applies the operation to a constant and something else, moves on to that and gives the constant.
std::optional<double> peelConstant(const Expression& expression, const Expression::Node*& node, Op op)
{
    if (node->op != op)
        return {};
    const Expression::Node &a = expression.nodes[node->a], &b = expression.nodes[node->b];
    if (a.op != Op::Constant && b.op != Op::Constant)
        return {};
    node = a.op == Op::Constant ? &b : &a;
    return (a.op == Op::Constant ? a : b).constant.real();
}

std::optional<Line> lineOf(const Expression& expression)
{
    const Expression::Node* node = &expression.nodes.back();
    const std::optional<double> start = peelConstant(expression, node, Op::Add);
    const double step = peelConstant(expression, node, Op::Multiply).value_or(1);
    // The sign of a zero product would show unless something other than -0.0 is added, and an integer's has none.
    const bool showsSign = std::signbit(step) && (!start || (*start == 0 && std::signbit(*start)));
    if (node->op != Op::Variable || node->a != 0 || showsSign)
        return {};
    return Line{start.value_or(0), step};
}

template<typename T>
void writeLine(const Line line, double first, std::uint64_t count, std::byte* __restrict out)
{
    static constexpr std::array<double, 16> offsets{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    const auto write = [&](std::size_t most) {
        for (std::size_t k = 0; k < most; ++k) {
            const auto value = static_cast<T>(line.start + (first + offsets[k]) * line.step);
            std::memcpy(out + k * sizeof(T), &value, sizeof(T));
        }
    };
    for (; count >= offsets.size(); count -= offsets.size()) { // with a constant length, the loop is unrolled
        write(offsets.size());
        first += offsets.size();
        out += offsets.size() * sizeof(T);
    }
    write(count);
}

KILN_WIDE void writeLineAs(Scalar scalar, Line line, std::uint64_t first, std::uint64_t count, std::byte* out)
{
    if (scalar == Scalar::Float)
        writeLine<float>(line, static_cast<double>(first), count, out);
    else
        writeLine<double>(line, static_cast<double>(first), count, out);
}

} // namespace

bool fillLinear(const Generator::Formula& formula, const Type& type, std::uint64_t first, std::uint64_t count,
                std::byte* out)
{
    if (formula.numbers.size() != 1)
        return false;
    const Slot& slot = formula.numbers.front();
    const std::optional<Line> line = lineOf(slot.value);
    if (!line || (slot.scalar != Scalar::Float && slot.scalar != Scalar::Double)
        || type.size != scalarSize(slot.scalar))
        return false;
    const auto end = static_cast<double>(first + count);
    const bool isExact = end + std::abs(line->start) + end * std::abs(line->step) < ValueBlock::exactLimit;
    if (isExact)
        writeLineAs(slot.scalar, *line, first, count, out);
    return isExact;
}

} // namespace kiln

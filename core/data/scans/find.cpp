#include "core/data/numbers.h"
#include "core/data/parallel.h"
#include "core/data/scans/kinds.h"
#include "core/model/error.h"

#include <cstring>
#include <mutex>

namespace kiln::scans {
namespace {

using Op = Expression::Op;
using Hits = std::span<char>;

/// Walks the elements outwards from a position. The element at that position is visited twice: first its numbers from
/// the position on, and last its other numbers.
class FindScan : public Scan
{
public:
    FindScan(const query::Find& query, const BufferLayout& layout, std::size_t weight)
        : m_from(query.from)
        , m_backwards(query.backwards)
        , m_count(layout.count())
        , m_components(layout.type.components.size())
        , m_weight(weight)
    {
        if (m_count == 0 || m_components == 0)
            return;
        m_total = m_count + 1;
        // A start just past an end is the natural way to ask for the next one.
        if (m_from.element >= m_count)
            m_from = m_backwards ? Position{m_count - 1, static_cast<std::uint32_t>(m_components - 1)} : Position{};
    }

    void advance(std::uint64_t bytes, Arena& arena) final
    {
        const std::uint64_t next = (m_from.element + (m_backwards ? m_count - m_done : m_done)) % m_count;
        const std::uint64_t count = std::min(stepLength(bytes, m_weight), m_backwards ? next + 1 : m_count - next);
        const std::uint64_t first = m_backwards ? next + 1 - count : next;
        read(first, count, arena);
        std::mutex mutex;
        inParallel(count, m_weight * 8, [&](std::uint64_t start, std::uint64_t length) {
            std::optional<Position> found;
            for (std::uint64_t done = 0; done < length && !found; done += blockLength) {
                const std::uint64_t size = std::min(blockLength, length - done);
                found = search(first, count, m_backwards ? start + length - done - size : start + done, size);
            }
            const std::scoped_lock lock(mutex);
            keepNearer(m_found, found);
        });
        m_done = m_found ? m_total : m_done + count;
        if (m_found)
            confirm(m_found->element - first, m_found->component);
    }

    AnyAnswer takeAnswer() final { return {query::Find::Answer{m_found}}; }

protected:
    virtual void read(std::uint64_t first, std::uint64_t count, Arena& arena) = 0;
    /// Sets the hits among the elements that were read, from `offset` on. They start as 0.
    virtual void mark(std::uint64_t offset, std::uint32_t component, Hits hits) const = 0;
    virtual void confirm(std::uint64_t /*offset*/, std::uint32_t /*component*/) const {}

private:
    void keepNearer(std::optional<Position>& best, const std::optional<Position>& other) const
    {
        const auto order = [](const Position& at) { return std::pair(at.element, at.component); };
        if (other && (!best || (order(*other) < order(*best)) != m_backwards))
            best = other;
    }

    std::optional<Position> search(std::uint64_t first, std::uint64_t count, std::uint64_t offset,
                                   std::size_t size) const
    {
        std::optional<Position> found;
        for (std::uint32_t c = 0; c < m_components; ++c) {
            std::array<char, blockLength> hits{};
            mark(offset, c, std::span(hits).first(size));
            const bool holdsStart = m_done == 0 && (m_backwards ? offset + size == count : offset == 0);
            if (holdsStart && (m_backwards ? c > m_from.component : c < m_from.component))
                hits[m_backwards ? size - 1 : 0] = 0;
            const std::string_view marks(hits.data(), size);
            if (const std::size_t hit = m_backwards ? marks.rfind(1) : marks.find(1); hit != std::string_view::npos)
                keepNearer(found, Position{first + offset + hit, c});
        }
        return found;
    }

    Position m_from;
    bool m_backwards;
    std::uint64_t m_count;
    std::size_t m_components, m_weight;
    std::optional<Position> m_found;
};

class DifferenceSearch : public FindScan
{
public:
    DifferenceSearch(const query::Find& query, Pairing pairing)
        : FindScan(query, pairing.layout(), pairing.weight())
        , m_pairing(std::move(pairing))
        , m_pairsOf(m_pairing.layout().type.components.size())
    {
        for (const Pairing::Pair& pair : m_pairing.pairs())
            m_pairsOf[pair.shown].push_back(&pair);
    }

private:
    void read(std::uint64_t first, std::uint64_t count, Arena& arena) override
    {
        m_chunk = m_pairing.read(first, count, arena);
    }

    void mark(std::uint64_t offset, std::uint32_t component, Hits hits) const override
    {
        constexpr std::size_t fewComponents =
            16; // with more, comparing whole elements for each costs more than it saves
        if (m_pairsOf.size() <= fewComponents && m_chunk.isIdentical(offset, hits.size()))
            return;
        for (const Pairing::Pair* pair : m_pairsOf[component]) {
            Pairing::Deviations block;
            m_chunk.measure(*pair, offset, hits.size(), block);
            for (std::size_t i = 0; i < hits.size(); ++i) {
                if (!block[i].isWithin(m_pairing.tolerance()))
                    hits[i] = 1;
            }
        }
    }

    Pairing m_pairing;
    std::vector<std::vector<const Pairing::Pair*>> m_pairsOf; ///< by component
    Pairing::Chunk m_chunk;
};

/// Whether a node compares v or abs(v) with a constant.
bool isSimpleTest(const Expression& expression, const Expression::Node& node)
{
    if (node.op < Op::Less || node.op > Op::NotEqual || expression.nodes[node.b].op != Op::Constant)
        return false;
    const Expression::Node& left = expression.nodes[node.a];
    const Expression::Node& inner = left.op == Op::Abs ? expression.nodes[left.a] : left;
    return inner.op == Op::Variable && inner.a == 0;
}

/// The 0.1 that the table shows for a float is not the double 0.1, and must be found all the same.
Expression roundedTo(Scalar scalar, Expression condition)
{
    for (const Expression::Node& node : condition.nodes) {
        if (!isFloating(scalar) || !isSimpleTest(condition, node))
            continue;
        Number& constant = condition.nodes[node.b].constant;
        const double rounded =
            visitScalar(scalar, [&]<typename T>(T) { return static_cast<double>(static_cast<T>(constant.real())); });
        if (std::isfinite(rounded) && rounded != 0)
            constant = rounded;
    }
    return condition;
}

/// Returns false if a simple condition cannot hold for any of these numbers, which saves evaluating it for each.
bool mayHold(const Expression& condition, const Column& column)
{
    const Expression::Node& root = condition.nodes.back();
    const auto isV = [&](std::uint32_t i) {
        return condition.nodes[i].op == Op::Variable && condition.nodes[i].a == 0;
    };
    const bool seeksNan = root.op == Op::NotEqual && isV(root.a) && isV(root.b);
    if (!seeksNan && !isSimpleTest(condition, root))
        return true;
    Block block;
    const std::span<const double> numbers = load(column, block);
    const auto range = finiteRangeOf(numbers);
    if (seeksNan)
        return !range && figuresOf(numbers).nan > 0;
    const Number& constant = condition.nodes[root.b].constant;
    const double limit = constant.real();
    const bool isRounded = constant.isInteger() && std::abs(limit) >= 0x1p53; // so an equal double settles nothing
    const bool isAbsolute = !isV(root.a);
    if (range) { // the numbers are checked one by one only if the limit is in their range
        const double high = isAbsolute ? std::max(-range->first, range->second) : range->second;
        if (limit > high)
            return root.op == Op::Less || root.op == Op::LessEqual || root.op == Op::NotEqual;
        if (limit < (isAbsolute ? 0 : range->first))
            return root.op == Op::Greater || root.op == Op::GreaterEqual || root.op == Op::NotEqual;
    }
    const auto any = [&](auto test) {
        return std::ranges::any_of(numbers, [&](double number) {
            const double value = isAbsolute ? std::abs(number) : number;
            return test(value, limit) || (isRounded && value == limit);
        });
    };
    switch (root.op) {
    case Op::Less: return any(std::less());
    case Op::LessEqual: return any(std::less_equal());
    case Op::Greater: return any(std::greater());
    case Op::GreaterEqual: return any(std::greater_equal());
    case Op::Equal: return any(std::equal_to());
    default: return any(std::not_equal_to());
    }
}

class ConditionSearch : public FindScan
{
public:
    ConditionSearch(const query::Find& query, const Expression& condition, Reader reader)
        : FindScan(query, reader.layout, reader.weight())
        , m_reader(std::move(reader))
    {
        if (condition.nodes.empty())
            refuse("The condition is empty.");
        for (const Component& component : m_reader.layout.type.components) {
            if (!m_conditions.contains(component.scalar))
                m_conditions[component.scalar] = roundedTo(component.scalar, condition);
        }
        const Shape& shape = m_reader.layout.shape;
        std::copy_n(shape.rbegin(), std::min(shape.size(), m_axes.size()), m_axes.begin());
    }

private:
    void read(std::uint64_t first, std::uint64_t count, Arena& arena) override
    {
        m_first = first;
        m_elements = m_reader.elements(first, count, arena);
    }

    bool holds(const Expression& condition, const Column& column, std::uint64_t offset) const
    {
        const std::uint64_t i = m_first + offset;
        const auto [width, height, depth] = m_axes;
        const std::array<Number, 5> variables{loadScalar(column.scalar, column.start + offset * column.stride), i,
                                              i % width, i / width % height, i / width / height % depth};
        return condition.evaluate(variables).real() != 0;
    }

    void mark(std::uint64_t offset, std::uint32_t component, Hits hits) const override
    {
        const Column column = columnOf(m_reader.layout.type, component, m_elements);
        const Expression& condition = m_conditions.at(column.scalar);
        if (!mayHold(condition, column.part(offset, hits.size())))
            return;
        for (std::size_t i = 0; i < hits.size(); ++i) {
            try {
                hits[i] = holds(condition, column, offset + i) ? 1 : 0;
            } catch (const Error&) {
                hits[i] = 1; // confirm() reports it, unless there is a nearer hit
            }
        }
    }

    void confirm(std::uint64_t offset, std::uint32_t component) const override
    {
        const Column column = columnOf(m_reader.layout.type, component, m_elements);
        if (const Outcome outcome = attempt([&] { holds(m_conditions.at(column.scalar), column, offset); });
            !outcome.ok())
            refuse("Element {}: {}", m_first + offset, outcome.message);
    }

    Reader m_reader;
    std::map<Scalar, Expression> m_conditions;
    std::array<std::uint64_t, 3> m_axes{1, 1, 1}; ///< fastest first
    std::uint64_t m_first = 0;
    std::span<const std::byte> m_elements;
};

} // namespace

std::unique_ptr<Scan> start(const query::Find& query, const Sources& sources)
{
    if (query.condition)
        return std::make_unique<ConditionSearch>(query, *query.condition, sources.open(query.source));
    return std::make_unique<DifferenceSearch>(query, sources.pairing(query.source.buffer, query.source.reference));
}

} // namespace kiln::scans

#pragma once

#include "core/data/scans/scan.h"
#include "tests/support/property.h"

#include <cstring>
#include <random>

// Random buffers in memory, for comparing scans with naive loops.

namespace kiln::test {

inline Scalar anyScalar()
{
    return static_cast<Scalar>(draw(0, scalarCount - 1));
}

/// A scalar, a vector, or a struct with gaps and misaligned fields.
inline Type anyType()
{
    if (draw(0, 2) > 0)
        return vectorType(anyScalar(), pick(std::array{1, 1, 2, 3, 4, 16}));
    std::vector<Member> members;
    std::size_t size = 0;
    for (int i = draw(1, 4); i > 0; --i) {
        members.push_back({fmt::format("m{}", i), size + draw(0, 3), vectorType(anyScalar(), draw(1, 2))});
        size = members.back().offset + members.back().type.size;
    }
    return aggregateType(Type::Kind::Struct, "S", size + draw(0, 2), members);
}

struct Data
{
    BufferLayout layout;
    Bytes bytes;

    std::uint64_t count() const { return layout.count(); }
    std::uint32_t components() const { return static_cast<std::uint32_t>(layout.type.components.size()); }
    Scalar scalar(std::uint32_t c) const { return layout.type.components[c].scalar; }
    std::size_t offset(std::uint64_t i, std::uint32_t c) const
    {
        return i * layout.type.size + layout.type.components[c].offset;
    }
    long double at(std::uint64_t i, std::uint32_t c) const
    {
        return exactly(loadScalar(scalar(c), &bytes[offset(i, c)]));
    }
    void set(std::uint64_t i, std::uint32_t c, const Number& value)
    {
        storeScalar(scalar(c), value, &bytes[offset(i, c)]);
    }

    /// Gives one number in `rarity` a new small value, and floats now and then a NaN or an infinity.
    void scramble(unsigned rarity)
    {
        std::mt19937 random(draw(0, 1'000'000));
        const unsigned wildness = pick(std::array{2U, 40U, 3000U, ~0U});
        constexpr double infinity = std::numeric_limits<double>::infinity();
        for (std::uint64_t i = 0; i < count(); ++i) {
            for (std::uint32_t c = 0; c < components(); ++c) {
                const int whole = static_cast<int>(random() % 100) - (scalarName(scalar(c))[0] == 'u' ? 0 : 30);
                if (random() % rarity != 0)
                    continue;
                if (isFloating(scalar(c)) && random() % wildness == 0)
                    set(i, c, std::array{infinity, -infinity, std::nan("")}[random() % 3]);
                else
                    set(i, c, isFloating(scalar(c)) ? Number(whole / 4.0) : Number(whole));
            }
        }
    }
};

/// Now and then it is large enough for several threads.
inline Data anyData(const Type& type = anyType())
{
    const std::uint64_t large = (std::uint64_t{3} << 20) / type.size / 150;
    const Shape shape =
        draw(0, 49) == 0 ? Shape{150, large} : Shape{draw(1U, 12U), pick(std::array{draw(1U, 40U), draw(1U, 1500U)})};
    Data data{{"a", type, shape}};
    data.bytes.assign(data.layout.bytes(), std::byte{0xff}); // padding that would read as NaN
    data.scramble(1);
    return data;
}

/// The buffer "a", and one reference for every kind.
class Memory : public Sources
{
public:
    explicit Memory(const Data& data, const Data* reference = nullptr, Tolerance tolerance = {})
        : m_data(data)
        , m_reference(reference ? *reference : data)
        , m_tolerance(tolerance)
    {
    }

    Reader contents(const std::string& name) const override { return readerOf(name == "a" ? m_data : m_reference); }
    Expected expected(const std::string&, const Reference&) const override
    {
        return {readerOf(m_reference), m_tolerance};
    }

    /// In steps of random sizes.
    template<typename Query>
    typename Query::Answer ask(Query query) const
    {
        const std::uint64_t most = m_data.bytes.size() * 4 / (1 + coin() % 40) + 1;
        const std::unique_ptr<Scan> scan = startScan({std::move(query)}, *this);
        for (Arena arena; !scan->isDone(); arena.clear())
            scan->advance(coin() % most, arena);
        return std::get<typename Query::Answer>(scan->takeAnswer().form);
    }

private:
    Reader readerOf(const Data& data) const
    {
        const auto read = [&data](std::uint64_t offset, std::uint64_t bytes, Arena&) {
            if (offset + bytes > data.bytes.size())
                throw std::out_of_range("read past the end");
            return std::span(data.bytes).subspan(offset, bytes);
        };
        return {data.layout, read, coin() % 2 == 0};
    }

    const Data &m_data, &m_reference;
    Tolerance m_tolerance;
    static inline std::mt19937 coin{1};
};

} // namespace kiln::test

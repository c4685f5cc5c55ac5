#include "core/data/generate.h"

#include "core/data/block_formula.h"
#include "core/data/linear_formula.h"
#include "core/data/numbers.h"
#include "core/data/ordinal.h"
#include "core/data/parallel.h"
#include "core/model/error.h"

#include <Random123/philox.h>

#include <array>
#include <cstring>

namespace kiln {
namespace {

struct Slice
{
    const BufferLayout& layout;
    const ArrayStore& arrays;
    std::uint64_t first;
    std::uint64_t count;
    std::byte* out;

    Slice part(std::uint64_t start, std::uint64_t most) const
    {
        return {layout, arrays, first + start, std::min(most, count - start), out + start * layout.type.size};
    }

    /// Calls `fill(index, element)` for each; an Error gets the element's index.
    template<typename Fill>
    void forEach(Fill&& fill) const
    {
        std::uint64_t index = first;
        try {
            for (std::byte* element = out; index < first + count; ++index, element += layout.type.size)
                fill(index, element);
        } catch (const Error& error) {
            refuse("Element {}: {}", index, error.what());
        }
    }
};

void fill(const Generator::Pattern& pattern, const Slice& slice)
{
    const std::size_t period = pattern.elements.size();
    const std::size_t bytes = slice.count * slice.layout.type.size;
    const std::size_t phase = slice.first * slice.layout.type.size % period;
    std::size_t done = std::min(period - phase, bytes);
    std::memcpy(slice.out, &pattern.elements[phase], done);
    std::memcpy(slice.out + done, pattern.elements.data(), std::min(phase, bytes - done));
    for (done = period; done < bytes; done *= 2)
        std::memcpy(slice.out + done, slice.out, std::min(done, bytes - done));
}

void fillOneByOne(const Generator::Formula& formula, const Slice& slice)
{
    const Grid grid(slice.layout.shape);
    // One formula often stands for every lane.
    std::vector<char> isNew;
    for (const Slot& slot : formula.numbers)
        isNew.push_back(static_cast<char>(isNew.empty() || slot.value != (&slot - 1)->value));
    slice.forEach([&](std::uint64_t i, std::byte* element) {
        const std::array<Number, 4> variables{i, grid.x(i), grid.y(i), grid.z(i)};
        Number value;
        for (std::size_t s = 0; const Slot& slot : formula.numbers) {
            if (isNew[s++])
                value = slot.value.evaluate(variables);
            storeScalar(slot.scalar, value, element + slot.offset);
        }
    });
}

void fill(const Generator::Formula& formula, const Slice& slice)
{
    if (!BlockFormula::isWorthwhile(formula, slice.count))
        return fillOneByOne(formula, slice);
    if (fillLinear(formula, slice.layout.type, slice.first, slice.count, slice.out))
        return;
    BlockFormula blocks(formula, slice.layout);
    for (std::uint64_t start = 0; start < slice.count; start += BlockFormula::length) {
        const Slice part = slice.part(start, BlockFormula::length);
        if (!blocks.fill(part.first, part.count, part.out))
            fillOneByOne(formula, part);
    }
}

/// Number n of a seed's stream is half of the Philox4x32-10 block n / 2.
class RandomBits
{
public:
    explicit RandomBits(std::uint64_t seed)
        : m_key{{static_cast<std::uint32_t>(seed), static_cast<std::uint32_t>(seed >> 32)}}
    {
    }

    std::uint64_t operator[](std::uint64_t n)
    {
        if (n / 2 != m_blockIndex) {
            m_blockIndex = n / 2;
            m_block = r123::Philox4x32()(
                {{static_cast<std::uint32_t>(m_blockIndex), static_cast<std::uint32_t>(m_blockIndex >> 32), 0, 0}},
                m_key);
        }
        return std::uint64_t{m_block[n % 2 * 2]} << 32 | m_block[n % 2 * 2 + 1];
    }

private:
    r123::Philox4x32::key_type m_key;
    r123::Philox4x32::ctr_type m_block{};
    std::uint64_t m_blockIndex = ~std::uint64_t{0};
};

/// Maps 64 random bits to a T in [low, high).
template<typename T>
auto uniform(const Generator::Random& random)
{
    if constexpr (std::is_integral_v<T>) {
        const Int128 low = random.low.toInteger();
        const auto span = static_cast<unsigned __int128>(random.high.toInteger() - low);
        return [=](std::uint64_t bits) { return static_cast<T>(low + static_cast<Int128>(bits * span >> 64)); };
    } else {
        const double low = random.low.real();
        const double high = random.high.real();
        const auto least = static_cast<T>(low);
        const T most = std::max(least, fromOrdinal<T>(ordinal(static_cast<T>(high)) - 1));
        return [=](std::uint64_t bits) {
            const double part = static_cast<double>(bits >> 11) * 0x1p-53;
            return std::clamp(static_cast<T>(low * (1 - part) + high * part), least, most);
        };
    }
}

void fill(const Generator::Random& random, const Slice& slice)
{
    const auto& components = slice.layout.type.components;
    for (std::size_t c = 0; c < components.size(); ++c) {
        visitScalar(components[c].scalar, [&]<typename T>(T) {
            RandomBits bits(random.seed);
            const auto draw = uniform<T>(random);
            slice.forEach([&](std::uint64_t i, std::byte* element) {
                const T value = draw(bits[i * components.size() + c]);
                std::memcpy(element + components[c].offset, &value, sizeof(T));
            });
        });
    }
}

void fill(const Generator::Array& array, const Slice& slice)
{
    const std::size_t size = slice.layout.type.size;
    const std::span file = slice.arrays.at(array.key).bytes;
    if (file.size() < (slice.first + slice.count) * size)
        refuse("The file is shorter than it was a moment ago. Run again.");
    std::memcpy(slice.out, &file[slice.first * size], slice.count * size);
}

} // namespace

void generate(const Generator& generator, const BufferLayout& layout, const ArrayStore& arrays, std::uint64_t first,
              std::span<std::byte> out, std::uint64_t cores)
{
    if (out.empty())
        return;
    const std::size_t size = layout.type.size;
    const auto* formula = std::get_if<Generator::Formula>(&generator.form);
    const bool hasGaps = !isDense(layout.type) || (formula && formula->numbers.size() != layout.type.components.size());
    at(generator.place, [&] {
        inParallel(
            out.size() / size, 32,
            [&](std::uint64_t start, std::uint64_t count) {
                const Slice slice{layout, arrays, first + start, count, &out[start * size]};
                if (hasGaps)
                    std::memset(slice.out, 0, count * size);
                std::visit([&](const auto& form) { fill(form, slice); }, generator.form);
            },
            cores);
    });
}

} // namespace kiln

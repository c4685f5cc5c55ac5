#include "core/formats/data/convert.h"

#include "core/model/error.h"

#include <cmath>
#include <cstring>
#include <limits>

namespace kiln {
namespace {

/// Stores an integer or a double, if it fits. Only a double may lose digits, since an integer is meant exactly.
template<typename To, typename Value>
bool store(Value value, std::byte* to)
{
    using Limits = std::numeric_limits<To>;
    if constexpr (std::is_integral_v<To> && std::is_integral_v<Value>) {
        if (Int128{value} < Limits::min() || Int128{value} > Limits::max())
            return false;
    } else if constexpr (std::is_integral_v<To>) {
        if (!(value >= static_cast<double>(Limits::min()) && value < static_cast<double>(Int128{Limits::max()} + 1))
            || static_cast<double>(static_cast<To>(value)) != value)
            return false;
    }
    const auto stored = static_cast<To>(value); // NOLINT(bugprone-signed-char-misuse): a char is a number here
    std::memcpy(to, &stored, sizeof(To));
    if constexpr (std::is_integral_v<To>)
        return true;
    else if constexpr (std::is_integral_v<Value> && sizeof(Value) < sizeof(double))
        return static_cast<double>(stored) == value;
    else if constexpr (std::is_integral_v<Value>) // a long double holds every 64-bit integer
        return static_cast<long double>(stored) == static_cast<long double>(value);
    else
        return !std::isinf(static_cast<double>(stored)) || std::isinf(static_cast<double>(value));
}

template<typename To, typename Value>
bool storeScaled(Value value, const Number& scale, double factor, std::byte* to)
{
    if constexpr (std::is_integral_v<To> && std::is_integral_v<Value>) {
        if (Int128 product = 0; scale.isInteger())
            return !__builtin_mul_overflow(Int128{value}, scale.integer(), &product) && store<To>(product, to);
        // A double would drop the low bits of such a number.
        if (std::abs(static_cast<double>(value)) * std::max(std::abs(factor), 1.0) >= 0x1p53) {
            const long double product = std::round(static_cast<long double>(value) * factor);
            return std::abs(product) <= 0x1p64L && store<To>(static_cast<Int128>(product), to);
        }
    }
    const double product = static_cast<double>(value) * factor;
    if (std::isinf(product) && !std::isinf(static_cast<double>(value)))
        return false;
    return store<To>(std::is_integral_v<To> ? std::round(product) : product, to);
}

/// The same number in each of many groups.
struct Column
{
    const std::byte* from;
    std::size_t fromStride;
    std::byte* to;
    std::size_t toStride;
    std::size_t count;
};

/// Returns how many numbers were converted before the first that does not fit.
template<typename From, typename To>
std::size_t convertAs(const Column column, const std::optional<Number>& scale)
{
    const auto each = [&](auto convert) {
        for (std::size_t i = 0; i < column.count; ++i) {
            From value;
            std::memcpy(&value, column.from + i * column.fromStride, sizeof(From));
            if (!convert(value, column.to + i * column.toStride))
                return i;
        }
        return column.count;
    };
    using Wide = std::conditional_t<std::is_integral_v<From>, From, double>;
    if (scale)
        return each(
            [&, factor = scale->real()](Wide v, std::byte* to) { return storeScaled<To>(v, *scale, factor, to); });
    if constexpr (std::is_same_v<From, To>) // keeps a NaN's bits
        return each([](From value, std::byte* to) { return std::memcpy(to, &value, sizeof(To)) != nullptr; });
    else
        return each([](Wide value, std::byte* to) { return store<To>(value, to); });
}

std::size_t convertColumn(const Move& move, const Column& column, const std::optional<Number>& scale)
{
    return visitScalar(move.from.scalar, [&]<typename From>(From) {
        return visitScalar(move.to.scalar, [&]<typename To>(To) { return convertAs<From, To>(column, scale); });
    });
}

std::string misfit(const std::string& text, const Number& value, const std::optional<Number>& scale, Scalar scalar)
{
    const std::string shown = scale ? fmt::format("{} times the scale {}", text, scale->text()) : text;
    std::array<std::byte, sizeof(double)> rounded{};
    if (isFloating(scalar) && !scale && attempt([&] { storeScalar(scalar, value, rounded.data()); }).ok())
        return describeRounding(text, scalar, rounded.data());
    if (isFloating(scalar))
        return fmt::format("{} does not fit the type {}.", shown, scalarName(scalar));
    if (!scale && std::isfinite(value.real()) && value.real() != std::floor(value.real()))
        return fmt::format("{} does not fit the type {}, which holds no fractions. Use a float type, or add "
                           "\"scale\": 1 to round.",
                           shown, scalarName(scalar));
    return visitScalar(scalar, [&]<typename To>(To) {
        using Limits = std::numeric_limits<std::conditional_t<std::is_integral_v<To>, To, int>>;
        return fmt::format("{} does not fit the type {} ({} to {}).", shown, scalarName(scalar), +Limits::min(),
                           +Limits::max());
    });
}

std::string positionOf(const Contents& contents, std::uint64_t item, const Component& component)
{
    Shape index(contents.shape.size());
    for (std::size_t axis = index.size(); axis-- > 0; item /= contents.shape[axis])
        index[axis] = item % contents.shape[axis];
    const bool hasParts = contents.item.components.size() > 1;
    if (contents.meaning == Contents::Meaning::Pixels)
        return fmt::format("pixel x {}, y {}{}", index[1], index[0],
                           hasParts && component.name != "l" ? ", channel " + component.name : "");
    const std::string text =
        index.size() == 1 ? fmt::format("index {}", index[0]) : fmt::format("index [{}]", fmt::join(index, ", "));
    if (contents.meaning == Contents::Meaning::Records)
        return text + ", field " + component.name;
    return text + (!hasParts ? "" : component.name == "x" ? ", real part" : ", imaginary part");
}

} // namespace

std::string describeRounding(std::string_view integer, Scalar scalar, const std::byte* rounded)
{
    const double value = loadScalar(scalar, rounded).real();
    return fmt::format(
        "The type {} would change the integer {} to {:.0f}. Use a type that holds it, such as {}, or add "
        "\"scale\": 1 to round.",
        scalarName(scalar), integer, value,
        scalarSize(scalar) == 2     ? "int or float"
        : value >= 0x1p63           ? "ulong"
        : std::abs(value) >= 0x1p53 ? "long"
                                    : "long or double");
}

void convertNumber(const Number& value, const std::optional<Number>& scale, Scalar scalar, std::byte* to)
{
    const bool fits = visitScalar(scalar, [&]<typename To>(To) {
        const auto put = [&](auto v) {
            return scale ? storeScaled<To>(v, *scale, scale->real(), to) : store<To>(v, to);
        };
        return value.isInteger() ? put(value.integer()) : put(value.real());
    });
    if (!fits)
        refuse("{}", misfit(value.text(), value, scale, scalar));
}

Converter::Converter(const Contents& contents, Mapping mapping, const std::optional<Number>& scale, PieceSink sink)
    : m_contents(contents)
    , m_mapping(std::move(mapping))
    , m_scale(scale)
    , m_sink(std::move(sink))
    , m_stride(m_mapping.items * contents.item.size)
    , m_isCopy(!scale && m_stride == m_mapping.bytes && m_mapping.background.empty()
               && std::ranges::all_of(m_mapping.moves, [](const Move& move) {
                      return move.from.offset == move.to.offset && move.from.scalar == move.to.scalar;
                  }))
{
}

void Converter::add(Bytes items)
{
    items.insert(items.begin(), m_rest.begin(), m_rest.end());
    const std::size_t groups = items.size() / m_stride;
    m_rest.assign(items.data() + groups * m_stride, items.data() + items.size());
    items.resize(groups * m_stride);

    const std::size_t step = std::max<std::size_t>(pieceBytes / m_mapping.bytes, 1);
    if (m_isCopy && groups > 0 && groups <= step)
        return m_sink(std::move(items));
    for (std::size_t first = 0; first < groups; first += step) {
        const std::size_t count = std::min(step, groups - first);
        const std::byte* from = &items[first * m_stride];
        m_sink(m_isCopy ? Bytes(from, from + count * m_stride) : convert(from, count));
        m_done += count;
    }
}

Bytes Converter::convert(const std::byte* items, std::size_t groups) const
{
    const std::size_t size = m_mapping.bytes;
    Bytes elements(groups * size);
    for (std::size_t i = 0; !m_mapping.background.empty() && i < groups; ++i)
        std::memcpy(&elements[i * size], m_mapping.background.data(), size);

    // One typed loop for each move, over a block that stays in the cache.
    const std::size_t block = std::max<std::size_t>((64 << 10) / std::max(size, m_stride), 16);
    for (std::size_t first = 0; first < groups; first += block) {
        const std::byte* from = items + first * m_stride;
        std::size_t good = std::min(block, groups - first);
        const Move* failed = nullptr;
        for (const Move& move : m_mapping.moves) {
            const Column column{from + move.from.offset, m_stride, &elements[first * size + move.to.offset], size,
                                good};
            if (const std::size_t fitting = convertColumn(move, column, m_scale); fitting < good) {
                good = fitting;
                failed = &move;
            }
        }
        if (failed)
            refuseAt(m_done + first + good, *failed, from + good * m_stride + failed->from.offset);
    }
    return elements;
}

void Converter::refuseAt(std::uint64_t group, const Move& move, const std::byte* number) const
{
    const std::string position =
        m_contents.meaning == Contents::Meaning::Bytes
            ? fmt::format("byte {}", m_contents.offset + group * m_stride + move.from.offset)
            : positionOf(m_contents, group * m_mapping.items + move.from.offset / m_contents.item.size, move.from);
    refuse(
        "{}, {}: {}", m_contents.name(), position,
        misfit(formatScalar(move.from.scalar, number), loadScalar(move.from.scalar, number), m_scale, move.to.scalar));
}

} // namespace kiln

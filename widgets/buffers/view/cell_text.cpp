#include "widgets/buffers/view/cell_text.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cstring>

namespace kiln {
namespace {

/// The scalar, vector or enum that holds the component at an offset.
const Type& leafAt(const Type& type, std::size_t offset)
{
    if (!type.isAggregate() || type.members.empty())
        return type;
    if (type.kind == Type::Kind::Array)
        return leafAt(type.members.front().type, offset % std::max<std::size_t>(type.members.front().type.size, 1));
    if (type.kind == Type::Kind::Union)
        return leafAt(std::ranges::max_element(type.members, {}, [](auto& one) { return one.type.size; })->type,
                      offset);
    const Member& member = *std::prev(std::ranges::upper_bound(type.members, offset, {}, &Member::offset));
    return leafAt(member.type, offset - member.offset);
}

std::uint64_t bitsOf(Scalar scalar, const std::byte* from)
{
    std::uint64_t bits = 0;
    std::memcpy(&bits, from, scalarSize(scalar));
    return bits;
}

std::string bitText(Scalar scalar, std::uint64_t bits)
{
    std::string text = fmt::format("{:0{}b}", bits, 8 * scalarSize(scalar));
    if (isFloating(scalar))
        return text.insert(scalar == Scalar::Half ? 6 : scalar == Scalar::Double ? 12 : 9, " ").insert(1, " ");
    for (std::size_t at = text.size() - 8; at > 0; at -= 8)
        text.insert(at, " ");
    return text;
}

} // namespace

std::string cellText(const Type& type, const Component& component, const std::byte* element, NumberFormat format)
{
    const Scalar scalar = component.scalar;
    const std::byte* from = element + component.offset;
    switch (format) {
    case NumberFormat::Hex: return fmt::format("0x{:0{}x}", bitsOf(scalar, from), 2 * scalarSize(scalar));
    case NumberFormat::Bits: return bitText(scalar, bitsOf(scalar, from));
    case NumberFormat::Byte: return fmt::format("{:02x}", bitsOf(scalar, from));
    case NumberFormat::Decimal: break;
    }
    if (isFloating(scalar) && std::isnan(loadScalar(scalar, from).real())
        && std::ranges::equal(absentNumber(scalar), std::span(from, scalarSize(scalar))))
        return "–";
    for (const Enumerator& enumerator : leafAt(type, component.offset).enumerators) {
        // By bits, since an unsigned enum's large values are held as negative ones.
        if (std::memcmp(&enumerator.value, from, scalarSize(scalar)) == 0)
            return enumerator.name;
    }
    return formatScalar(scalar, from);
}

std::size_t cellWidth(const Type& type, const Component& component, NumberFormat format)
{
    if (format != NumberFormat::Decimal) {
        const std::array<std::byte, 8> zero{};
        return cellText(type, {{}, 0, component.scalar}, zero.data(), format).size();
    }
    constexpr std::array<std::size_t, 11> digits{4, 3, 6, 5, 11, 10, 20, 20, 11, 15, 24}; // in the order of Scalar
    std::size_t width = digits.at(static_cast<std::size_t>(component.scalar));
    for (const Enumerator& enumerator : leafAt(type, component.offset).enumerators)
        width = std::max(width, enumerator.name.size());
    return width;
}

} // namespace kiln

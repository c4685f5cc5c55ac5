#pragma once

#include "core/model/types.h"

namespace kiln {

/// Byte is for a dump: two digits and no prefix.
enum class NumberFormat : std::uint8_t { Decimal, Hex, Bits, Byte };

/// One number of an element. In decimal, an enum's value is its name; in bits, a float's three fields are set apart.
std::string cellText(const Type& type, const Component& component, const std::byte* element, NumberFormat format);
/// The most characters that cellText() gives for a component.
std::size_t cellWidth(const Type& type, const Component& component, NumberFormat format);

} // namespace kiln

#pragma once

#include <bit>
#include <cmath>
#include <cstdint>

namespace kiln {

/// The upper half of a float. It converts to and from other numbers as a built-in type would.
struct BFloat16
{
    std::uint16_t bits;

    BFloat16() = default;
    BFloat16(double value)
    {
        // Of the two floats around the value, the odd one rounds again as the value itself would.
        const auto near = static_cast<float>(value);
        auto wide = std::bit_cast<std::uint32_t>(near);
        if (near != value && std::isfinite(near))
            wide = (wide - (std::abs(near) > std::abs(value) ? 1 : 0)) | 1;
        bits = std::isnan(value) ? (wide >> 16) | 0x40 : (wide + 0x7fff + ((wide >> 16) & 1)) >> 16;
    }
    operator float() const { return std::bit_cast<float>(std::uint32_t{bits} << 16); }

    static constexpr double largest = 0x1.fep127;
};

} // namespace kiln

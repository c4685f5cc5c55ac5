#pragma once

#include <bit>
#include <cstdint>
#include <limits>
#include <type_traits>

namespace kiln {

template<typename Float>
using FloatBits = std::conditional_t<sizeof(Float) == 2, std::int16_t,
                                     std::conditional_t<sizeof(Float) == 4, std::int32_t, std::int64_t>>;

/// Numbers a floating type's values in order, so that neighbours differ by 1 and both zeros are 0.
template<typename Float>
std::int64_t ordinal(Float value)
{
    const auto bits = std::bit_cast<FloatBits<Float>>(value);
    return bits < 0 ? std::numeric_limits<FloatBits<Float>>::min() - std::int64_t{bits} : bits;
}

template<typename Float>
Float fromOrdinal(std::int64_t position)
{
    const std::int64_t bits = position < 0 ? std::numeric_limits<FloatBits<Float>>::min() - position : position;
    return std::bit_cast<Float>(static_cast<FloatBits<Float>>(bits));
}

} // namespace kiln

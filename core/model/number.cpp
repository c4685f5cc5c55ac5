#include "core/model/number.h"

#include "core/model/error.h"

#include <bit>
#include <cmath>
#include <limits>

namespace kiln {

std::optional<Int128> Number::whole() const
{
    if (m_isInteger)
        return m_integer;
    if (std::abs(m_real) <= 0x1p53 && m_real == std::floor(m_real))
        return static_cast<std::int64_t>(m_real);
    return std::nullopt;
}

Int128 Number::toInteger() const
{
    if (const auto value = whole())
        return *value;
    if (!std::isfinite(m_real))
        refuse("{} stands where an integer is needed.", text());
    if (m_real == std::floor(m_real))
        refuse("{} does not fit: an integer this large must be written in digits, within 64 bits.", text());
    refuse("{} is a fraction where an integer is needed; round it with floor(a / b) or ceil_div(a, b).", text());
}

std::uint64_t Number::toSize() const
{
    const Int128 value = toInteger();
    if (value < 0)
        refuse("{} is negative; a size or count starts at 0.", text());
    if (value > std::numeric_limits<std::int64_t>::max())
        refuse("{} is too large for a size or count.", text());
    return static_cast<std::uint64_t>(value);
}

bool Number::isIdentical(const Number& other) const
{
    return m_isInteger == other.m_isInteger && m_integer == other.m_integer
        && std::bit_cast<std::uint64_t>(m_real) == std::bit_cast<std::uint64_t>(other.m_real);
}

std::string Number::text() const
{
    if (m_isInteger)
        return fmt::format("{}", m_integer);
    return std::isnan(m_real) ? "nan" : fmt::to_string(m_real);
}

} // namespace kiln

#pragma once

#include <concepts>
#include <cstdint>
#include <optional>
#include <string>

namespace kiln {

using Int128 = __int128;

/// An exact integer or a double. Integers never pass through a double, so all 64 bits of a long or ulong survive.
class Number
{
public:
    Number() = default;
    template<std::integral T>
    Number(T value)
        : m_integer(value)
    {
    }
    Number(double value)
        : m_real(value)
        , m_isInteger(false)
    {
    }

    bool isInteger() const { return m_isInteger; }
    Int128 integer() const { return m_integer; } ///< only for isInteger()
    double real() const
    {
        if (!m_isInteger)
            return m_real;
        const auto narrow = static_cast<std::int64_t>(m_integer); // converts several times faster
        return narrow == m_integer ? static_cast<double>(narrow) : static_cast<double>(m_integer);
    }

    /// Returns the value as an integer if it is whole. A double above 2^53 may have lost digits, and so gives nothing.
    std::optional<Int128> whole() const;
    /// As whole(), but throws an Error that says how to round.
    Int128 toInteger() const;
    /// A size, count or offset: a whole number from 0 to 2^63 - 1, or an Error.
    std::uint64_t toSize() const;

    std::string text() const;

    /// Whether both numbers have the same kind and value: 1 and 1.0 are not identical, but two NaNs are.
    bool isIdentical(const Number& other) const;

private:
    Int128 m_integer = 0;
    double m_real = 0;
    bool m_isInteger = true;
};

} // namespace kiln

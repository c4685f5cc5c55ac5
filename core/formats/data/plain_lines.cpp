#include "core/formats/data/plain_lines.h"

#include <bit>
#include <cstring>
#include <limits>

namespace kiln {
namespace {

// A character's class. The low bits drive a shift-or search for two kinds of run: even bits for digits, and odd bits
// for digits and points. A character that ends a run sets all of that run's bits.
constexpr std::uint32_t endsDigits = 0x15555, endsMantissa = 0x2aaaa, endsRuns = endsDigits | endsMantissa;
constexpr std::uint32_t eighthDigit = 1U << 14, ninthOfMantissa = 1U << 17;
constexpr std::uint32_t pointClass = 1U << 28, exponentClass = 1U << 29, otherClass = 1U << 30,
                        separatorClass = 1U << 31;

/// Reads numbers that one exact division or product of doubles gives, in under half the time of std::from_chars.
class ShortNumberReader
{
public:
    explicit ShortNumberReader(std::string_view line)
        : m_at(line.begin())
        , m_end(line.end())
    {
    }

    bool isAtEnd() const { return m_at == m_end; }

    bool take(char character)
    {
        const bool isNext = !isAtEnd() && *m_at == character;
        m_at += isNext ? 1 : 0;
        return isNext;
    }

    template<typename T>
    bool read(T& number)
    {
        static constexpr std::array powers{1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,  1e8,  1e9,  1e10, 1e11,
                                           1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};
        while (!isAtEnd() && *m_at == ' ')
            ++m_at;
        const std::uint64_t sign = take('-') ? 1 : 0;
        std::uint64_t mantissa = 0;
        const std::ptrdiff_t before = takeDigits(mantissa);
        const std::ptrdiff_t after = take('.') ? takeDigits(mantissa) : 0;
        std::ptrdiff_t exponent = -after;
        if (!isAtEnd() && (*m_at == 'e' || *m_at == 'E')) {
            ++m_at;
            const bool shrinks = !take('+') && take('-');
            std::uint64_t written = 0;
            if (const std::ptrdiff_t digits = takeDigits(written); digits == 0 || digits > 3)
                return false;
            exponent += static_cast<std::ptrdiff_t>(written) * (shrinks ? -1 : 1);
        }
        if (before + after == 0 || before + after > 15 || std::abs(exponent) >= std::ssize(powers))
            return false;
        const auto digits = static_cast<double>(static_cast<std::int64_t>(mantissa));
        const double size = exponent < 0 ? digits / powers[-exponent] : digits * powers[exponent];
        const auto value = std::bit_cast<double>(std::bit_cast<std::uint64_t>(size) | sign << 63);
        if (!holds<T>(value, size, exponent == 0))
            return false;
        number = static_cast<T>(value);
        return true;
    }

private:
    template<typename T>
    static bool holds(double value, double size, bool isInteger)
    {
        if constexpr (std::is_integral_v<T>) {
            return isInteger && value >= static_cast<double>(std::numeric_limits<T>::min())
                && value <= static_cast<double>(std::numeric_limits<T>::max());
        } else if constexpr (std::is_same_v<T, float>) {
            // Rounding twice goes wrong only where the double lies just between two floats.
            constexpr std::uint64_t halfStep = std::uint64_t{1} << 28;
            return size < 0x1p24 && std::bit_cast<std::uint64_t>(size) % (2 * halfStep) != halfStep;
        } else {
            return std::is_same_v<T, double>;
        }
    }

    std::ptrdiff_t takeDigits(std::uint64_t& number)
    {
        const char* start = m_at;
        for (; !isAtEnd() && *m_at >= '0' && *m_at <= '9'; ++m_at)
            number = number * 10 + static_cast<std::uint64_t>(*m_at - '0');
        return m_at - start;
    }

    const char *m_at, *m_end;
};

} // namespace

bool readPlainLine(std::string_view line, char separator, Scalar scalar, std::span<std::byte> out)
{
    return visitScalar(scalar, [&]<typename T>(T number) {
        ShortNumberReader reader(line);
        for (std::size_t at = 0; at < out.size(); at += sizeof(T)) {
            if ((at > 0 && !reader.take(separator)) || !reader.read(number))
                return false;
            std::memcpy(&out[at], &number, sizeof(T));
        }
        return reader.isAtEnd();
    });
}

LineSummariser::LineSummariser(char separator)
{
    const auto classify = [&](std::string_view characters, std::uint32_t as) {
        for (const unsigned char character : characters)
            m_classes[character] = as;
    };
    m_classes.fill(endsRuns | otherClass);
    classify("+- ", endsRuns);
    classify("0123456789", 0);
    classify(".", endsDigits | pointClass);
    classify("eE", endsRuns | exponentClass);
    classify({&separator, 1}, endsRuns | separatorClass);
}

// The loop has no branch, since the lengths of a table's numbers cannot be predicted.
LineSummary LineSummariser::operator()(std::string_view line) const
{
    std::size_t separators = 0;
    std::uint32_t seen = 0, runs = endsRuns, neverReached = endsRuns;
    for (const unsigned char character : line) {
        const std::uint32_t itsClass = m_classes[character];
        seen |= itsClass;
        runs = runs << 2 | itsClass;
        neverReached &= runs;
        separators += itsClass / separatorClass;
    }
    // An exponent can move the digits after the point to before it.
    const std::uint32_t tooLong = eighthDigit | ((seen & exponentClass) != 0 ? ninthOfMantissa : 0);
    const bool endsInDigit = (runs & 1) == 0;
    return {separators, (seen & pointClass) != 0,
            endsInDigit && (seen & otherClass) == 0 && (neverReached & tooLong) == tooLong};
}

} // namespace kiln

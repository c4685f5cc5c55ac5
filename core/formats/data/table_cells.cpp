#include "core/formats/data/table_cells.h"

#include "core/formats/data/convert.h"
#include "core/model/error.h"
#include "core/model/text.h"

#include <charconv>
#include <cmath>
#include <cstring>

namespace kiln {
namespace {

constexpr bool isDigit(char c)
{
    return c >= '0' && c <= '9';
}

std::size_t takeDigits(std::string_view& text)
{
    std::size_t count = 0;
    while (count < text.size() && isDigit(text[count]))
        ++count;
    text.remove_prefix(count);
    return count;
}

void takeSign(std::string_view& text)
{
    if (text.starts_with('-') || text.starts_with('+'))
        text.remove_prefix(1);
}

template<typename T>
bool parse(std::string_view text, T& value)
{
    const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
    return error == std::errc{} && end == text.end();
}

/// The integer that the text stands for exactly, however it is written: 12, 12.0, 1.2e1.
std::optional<Number> exactInteger(std::string_view text)
{
    if (std::int64_t value = 0; parse(text, value))
        return value;
    if (!spellingOf(text).isNumber || text.starts_with('+'))
        return std::nullopt;
    const std::size_t e = std::min(text.find_first_of("eE"), text.size());
    std::int16_t exponent = 0;
    if (e < text.size() && !parse(text.substr(e + (text.substr(e + 1).starts_with('+') ? 2 : 1)), exponent))
        return std::nullopt;
    std::string whole(text.substr(0, e));
    std::ptrdiff_t zeros = exponent;
    if (const auto point = whole.find('.'); point != std::string::npos) {
        whole.erase(point, 1);
        zeros -= static_cast<std::ptrdiff_t>(whole.size() - point);
    }
    for (; zeros < 0 && whole.ends_with('0'); ++zeros)
        whole.pop_back();
    if (zeros < 0 || zeros > 20)
        return std::nullopt;
    whole.append(zeros, '0');
    if (std::int64_t value = 0; parse(whole, value))
        return value;
    std::uint64_t value = 0;
    return parse(whole, value) ? std::optional<Number>(value) : std::nullopt;
}

double realOf(std::string_view text)
{
    double value = 0;
    const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
    if (end != text.end() || error == std::errc::invalid_argument)
        refuse("{}", explainCell(text));
    if (error == std::errc{})
        return value;
    if (lowerCase(text).find("e-") == std::string::npos)
        refuse("{} is too large for any type.", inQuotes(text));
    return text.starts_with('-') ? -0.0 : 0.0;
}

/// The cell as std::from_chars takes it. `pointed` holds the text if that has to change.
std::string_view withDecimalPoint(std::string_view cell, std::string& pointed)
{
    if (cell.starts_with('+') && !cell.starts_with("+-"))
        cell.remove_prefix(1);
    return contains(cell, ',') ? pointed = replaced(cell, ",", ".") : cell;
}

/// Whether the cell is written as an integer, and a float type has stored another one. The shortest digits of a
/// `float` pass, since that is how many programs print one.
bool isRoundedInteger(std::string_view cell, Scalar scalar, const std::byte* stored)
{
    takeSign(cell);
    const std::size_t safeDigits = scalar == Scalar::BFloat16 ? 2
                                 : scalar == Scalar::Half     ? 3
                                 : scalar == Scalar::Float    ? 7
                                                              : 15;
    if (std::string_view rest = cell; takeDigits(rest) <= safeDigits || !rest.empty())
        return false;
    cell.remove_prefix(std::min(cell.find_first_not_of('0'), cell.size() - 1));
    const double value = std::abs(loadScalar(scalar, stored).real());
    if (std::uint64_t integer = 0;
        parse(cell, integer) ? static_cast<long double>(integer) == value : cell == fmt::format("{:.0f}", value))
        return false;
    const std::string shortest = formatScalar(scalar, stored);
    return scalarSize(scalar) == 2 || cell != std::string_view(shortest).substr(shortest.starts_with('-') ? 1 : 0);
}

void storeRounding(std::string_view cell, const std::optional<Number>& scale, Scalar scalar, std::byte* to)
{
    std::string pointed;
    cell = withDecimalPoint(cell, pointed);
    // Through a double, a float would be rounded twice.
    if (float value = 0; scalar == Scalar::Float && !scale && parse(cell, value)) {
        std::memcpy(to, &value, sizeof(value));
        return;
    }
    if (const auto integer = isFloating(scalar) ? std::nullopt : exactInteger(cell))
        return convertNumber(*integer, scale, scalar, to);
    const double real = realOf(cell);
    // Here a double would round away the very digits that keep the number from fitting.
    if (!isFloating(scalar) && !scale && real != 0 && std::isfinite(real) && real == std::floor(real))
        refuse("{} does not fit the type {}.", inQuotes(cell), scalarName(scalar));
    convertNumber(real, scale, scalar, to);
}

} // namespace

Spelling spellingOf(std::string_view cell)
{
    takeSign(cell);
    if (cell.empty())
        return {};
    if (cell.front() > '9')
        return {cell.size() <= 8 && contains(std::array{"nan", "inf", "infinity"}, lowerCase(cell))};
    const bool startsWithZero = cell.front() == '0';
    const std::size_t before = takeDigits(cell);
    Spelling spelling;
    std::size_t after = 0;
    if (cell.starts_with('.') || cell.starts_with(',')) {
        spelling.mark = cell.front();
        cell.remove_prefix(1);
        after = takeDigits(cell);
    }
    if (before + after == 0 || (spelling.mark == ',' && (before == 0 || after == 0)))
        return {};
    spelling.digits = before + after;
    spelling.wholeDigits = before;
    spelling.mayBeThousands = cell.empty() && after == 3 && before >= 1 && before <= 3 && !startsWithZero;
    if (cell.starts_with('e') || cell.starts_with('E')) {
        cell.remove_prefix(1);
        const bool grows = !cell.starts_with('-');
        takeSign(cell);
        const std::string_view digits = cell;
        if (takeDigits(cell) == 0)
            return {};
        if (std::uint16_t exponent = 0; grows && parse(digits, exponent))
            spelling.wholeDigits += exponent;
    }
    spelling.isNumber = cell.empty();
    return spelling;
}

bool isSpreadsheetError(std::string_view cell)
{
    // LibreOffice numbers its own errors from 501, after a word in the user's language.
    if (const std::size_t colon = cell.find(":5");
        colon != std::string_view::npos && isIdentifier(cell.substr(0, colon)))
        return cell.size() == colon + 4 && std::ranges::all_of(cell.substr(colon + 1), isDigit);
    if (cell.size() < 3 || cell.front() != '#')
        return false;
    if (cell.find_first_not_of('#') == std::string_view::npos)
        return true;
    const bool isShouted = std::ranges::none_of(cell, [](char c) { return c == ' ' || (c >= 'a' && c <= 'z'); });
    const bool startsWithLetter = static_cast<unsigned char>(cell[1]) >= 'A';
    return startsWithLetter && isShouted && (cell.ends_with('!') || cell.ends_with('?') || cell.size() <= 4);
}

bool resemblesValue(std::string_view cell)
{
    const std::string word = lowerCase(cell);
    if (isSpreadsheetError(cell) || contains(std::array{"n/a", "na", "null", "none", "-", "?", "true", "false"}, word))
        return true;
    if (const auto digit = word.find_first_of("0123456789"); digit != std::string::npos) {
        std::string before = word.substr(0, digit);
        for (const std::string_view sign : {"€", "£", "¥", "\u2212", "\u2013"})
            before = replaced(before, sign, "");
        return before.find_first_not_of(" +-.,(<>~='$") == std::string::npos;
    }
    return word.starts_with("\xef\xbc") && word.size() > 2 && (word[2] & 0xf0) == 0x90; // a full-width digit
}

std::string explainCell(std::string_view cell)
{
    if (cell.empty())
        return "The cell is empty. Give it a number, or nan.";
    if (isSpreadsheetError(cell))
        return fmt::format("{} is a spreadsheet's error, not a number. Mend the cell and save again.", inQuotes(cell));
    std::string bare(cell);
    for (const std::string_view separator : {",", ".", " ", "'", "\u00a0", "\u202f", "\u2019"})
        bare = replaced(bare, separator, "");
    if (spellingOf(bare).isNumber)
        return fmt::format("{} is not a plain number. Save the numbers without thousands separators.", inQuotes(cell));
    if (cell.starts_with("\u2212") || cell.starts_with("\u2013"))
        return fmt::format("{} has a typographic minus sign. Replace it with -.", inQuotes(cell));
    return fmt::format("{} is not a number. Write numbers as -12.5 or 1e3, and put # before a line that is no data.",
                       inQuotes(cell));
}

void storeCell(std::string_view cell, const std::optional<Number>& scale, Scalar scalar, std::byte* to)
{
    // Most cells are plain floats, below the size where one stops holding every integer.
    if (float value = 0; scalar == Scalar::Float && !scale && parse(cell, value) && std::abs(value) < 0x1p24F) {
        std::memcpy(to, &value, sizeof(value));
        return;
    }
    storeRounding(cell, scale, scalar, to);
    if (isFloating(scalar) && !scale && isRoundedInteger(cell, scalar, to))
        refuse("{}", describeRounding(cell, scalar, to));
}

IntegerConversion conversionToFloat(std::string_view cell)
{
    std::string pointed;
    double value = 0;
    if (!parse(withDecimalPoint(cell, pointed), value) || value != std::floor(value) || std::abs(value) >= 1e16)
        return IntegerConversion::Kept;
    const auto stored = static_cast<float>(value);
    return isRoundedInteger(cell, Scalar::Float, reinterpret_cast<const std::byte*>(&stored))
             ? IntegerConversion::Refused
         : stored == value ? IntegerConversion::Kept
                           : IntegerConversion::Rounded;
}

} // namespace kiln

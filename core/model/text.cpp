#include "core/model/text.h"

#include <fmt/format.h>

#include <array>
#include <cctype>
#include <cmath>
#include <numeric>

namespace kiln {
namespace {

constexpr std::size_t longestQuote = 60;

std::size_t editDistance(std::string_view a, std::string_view b)
{
    std::vector<std::size_t> row(b.size() + 1);
    std::iota(row.begin(), row.end(), 0);
    for (const char letter : a) {
        std::size_t diagonal = row[0]++;
        for (std::size_t j = 1; j <= b.size(); ++j) {
            const std::size_t change = diagonal + (letter == b[j - 1] ? 0 : 1);
            diagonal = row[j];
            row[j] = std::min({change, row[j] + 1, row[j - 1] + 1});
        }
    }
    return row.back();
}

std::string threeDigits(double value)
{
    const double size = std::abs(value);
    return fmt::format("{:.{}f}", value, size >= 99.95 ? 0 : size >= 9.995 ? 1 : 2);
}

} // namespace

std::string lowerCase(std::string_view text)
{
    std::string lower(text);
    std::ranges::transform(lower, lower.begin(), [](unsigned char c) { return static_cast<char>(std::tolower(c)); });
    return lower;
}

std::string_view trimmed(std::string_view text)
{
    constexpr std::string_view blank = " \t\r\n";
    const auto first = text.find_first_not_of(blank);
    return first == std::string_view::npos ? "" : text.substr(first, text.find_last_not_of(blank) - first + 1);
}

std::vector<std::string> split(std::string_view text, char separator)
{
    std::vector<std::string> parts;
    for (std::size_t start = 0; start < text.size();) {
        const std::size_t end = std::min(text.find(separator, start), text.size());
        if (end > start)
            parts.emplace_back(text.substr(start, end - start));
        start = end + 1;
    }
    return parts;
}

std::string replaced(std::string_view text, std::string_view from, std::string_view to)
{
    std::string result;
    for (auto found = text.find(from); found != std::string_view::npos; found = text.find(from)) {
        result.append(text.substr(0, found)).append(to);
        text.remove_prefix(found + from.size());
    }
    return result.append(text);
}

std::size_t startOfLine(std::string_view text, int line)
{
    std::size_t offset = 0;
    for (; line > 1 && offset < text.size(); --line)
        offset = std::min(text.find('\n', offset), text.size() - 1) + 1;
    return offset;
}

std::string printable(std::string_view text)
{
    std::string result(text);
    const auto isControl = [](unsigned char byte) {
        return (byte < 0x20 && byte != '\t' && byte != '\n' && byte != '\r') || byte == 0x7f;
    };
    std::ranges::replace_if(result, isControl, '?');
    return result;
}

bool isIdentifier(std::string_view text)
{
    return !text.empty() && !std::isdigit(static_cast<unsigned char>(text.front()))
        && std::ranges::all_of(text, [](unsigned char c) { return std::isalnum(c) || c == '_'; });
}

std::string inQuotes(std::string_view text)
{
    return fmt::format("\"{}{}\"", text.substr(0, longestQuote), text.size() > longestQuote ? "…" : "");
}

std::string suggestion(std::string_view name, const std::vector<std::string>& known)
{
    if (known.empty())
        return "None is defined.";
    const std::string wanted = lowerCase(name.substr(0, longestQuote));
    const auto distance = [&](const std::string& other) { return editDistance(wanted, lowerCase(other)); };
    const auto nearest = std::ranges::min_element(known, {}, distance);
    if (distance(*nearest) <= (wanted.size() + 1) / 2)
        return fmt::format("Did you mean {}?", inQuotes(*nearest));
    constexpr std::size_t mostListed = 16;
    if (known.size() > mostListed)
        return fmt::format("The nearest is {}.", inQuotes(*nearest));
    return fmt::format("Choose from: {}.", fmt::join(known, ", "));
}

std::string barOf(double share)
{
    std::string bar;
    for (long blocks = std::lround(24 * share); blocks > 0; --blocks)
        bar += "█";
    return bar.empty() && share > 0 ? "▏" : bar;
}

std::string formatCount(std::uint64_t count)
{
    return count < 1000 ? std::to_string(count) : fmt::format("{},{:03}", formatCount(count / 1000), count % 1000);
}

std::string formatBytes(std::uint64_t bytes)
{
    constexpr std::array units{"B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"};
    auto value = static_cast<double>(bytes);
    std::size_t unit = 0;
    for (; value >= 1024; ++unit)
        value /= 1024;
    return fmt::format("{} {}", value == std::floor(value) ? fmt::to_string(value) : threeDigits(value), units[unit]);
}

std::string formatDuration(double nanoseconds)
{
    if (std::abs(nanoseconds) < 999.5)
        return fmt::format("{:.0f} ns", nanoseconds);
    constexpr std::array units{"µs", "ms", "s"};
    double value = nanoseconds / 1000;
    std::size_t unit = 0;
    for (; std::abs(value) >= 999.5 && unit + 1 < units.size(); ++unit)
        value /= 1000;
    return fmt::format("{} {}", threeDigits(value), units[unit]);
}

std::string plural(std::uint64_t count, std::string_view noun)
{
    return fmt::format("{} {}{}", formatCount(count), noun, count == 1 ? "" : "s");
}

} // namespace kiln

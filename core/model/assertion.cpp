#include "core/model/assertion.h"

#include "core/model/text.h"

#include <cinttypes>
#include <utility>

namespace kiln {
namespace {

constexpr char assertionMark = '\036';
constexpr std::string_view assertionWords = ": assertion failed in work-item ";
constexpr std::string_view loopLimitCondition = "loops ran to their end";
constexpr std::size_t longestReport = std::size_t{64} << 10;

/// Escapes the text for use inside a C string literal.
std::string escapedForC(std::string_view text)
{
    std::string escaped;
    for (const unsigned char c : text)
        escaped += c < ' ' || c > '~' || c == '"' || c == '\\' || c == '?' ? fmt::format("\\{:03o}", c)
                                                                           : std::string(1, static_cast<char>(c));
    return escaped;
}

} // namespace

std::string assertionReport(std::string_view file, int line, std::string_view condition)
{
    const auto plain = [](std::string_view text) { return replaced(text, "%", "%%"); };
    // A constant dimension would make a guessed launch three-dimensional.
    return fmt::format("printf(\"{}:{}{}(%lu, %lu, %lu) of %uD: \" {} \"\\n\", (ulong)get_global_id(0), "
                       "(ulong)get_global_id(min(get_work_dim(), 1u)), (ulong)get_global_id(min(get_work_dim(), 2u)), "
                       "get_work_dim())",
                       plain(escapedForC(assertionMark + std::string(file))), line, assertionWords, plain(condition));
}

std::string loopLimitReport()
{
    return assertionReport("", 0, fmt::format("\"{}\"", loopLimitCondition));
}

std::optional<Finding> parseAssertion(std::string_view line)
{
    const std::size_t words = line.find(assertionWords), colon = line.substr(0, words).rfind(':');
    if (!line.starts_with(assertionMark) || words == std::string_view::npos || colon == std::string_view::npos)
        return {};
    Site site{.file = printable(line.substr(1, colon - 1)), .item = Shape(3)};
    const std::string rest(line.substr(colon));
    std::size_t dimensions = 0;
    int end = 0;
    std::sscanf(rest.c_str(), ":%9d: assertion failed in work-item (%" SCNu64 ", %" SCNu64 ", %" SCNu64 ") of %1zuD:%n",
                &site.line, &site.item[0], &site.item[1], &site.item[2], &dimensions, &end);
    if (end == 0 || dimensions < 1 || dimensions > 3)
        return {};
    site.item.resize(dimensions);
    const std::string condition = printable(trimmed(std::string_view(rest).substr(end)));
    if (condition == loopLimitCondition)
        return Finding{
            .message = fmt::format("The driver cut the loops of work-item {} short, so its results are wrong.",
                                   formatItem(site.item)),
            .advice = "llvmpipe allows a work-item 65,535 turns in all. Choose another device, or spread the "
                      "work over more work-items.",
            .sites = {site},
            .space = AddressSpace::Private,
            .count = 0};
    return Finding{.kind = FindingKind::Assertion,
                   .message = fmt::format("The assertion {} failed in work-item {}.", condition, formatItem(site.item)),
                   .advice = "The run ended there, as it does in CUDA. Defining NDEBUG turns assertions off.",
                   .sites = {site},
                   .space = AddressSpace::Private,
                   .count = 0};
}

std::string AssertionFilter::pass(std::string_view text)
{
    const std::string joined = flush().append(text);
    std::string passed;
    for (std::string_view rest = joined; !rest.empty();) {
        const std::size_t mark = std::min(rest.find(assertionMark), rest.size());
        passed += rest.substr(0, mark);
        rest.remove_prefix(mark);
        const std::size_t end = rest.find_first_of("\n\036", 1);
        if (end == std::string_view::npos) {
            (rest.size() < longestReport ? m_held : passed) += rest;
            break;
        }
        const std::string_view line = rest.substr(0, rest[end] == '\n' ? end + 1 : end);
        if (!parseAssertion(line))
            passed += line;
        else if (m_report.empty())
            m_report = line;
        rest.remove_prefix(line.size());
    }
    return passed;
}

std::string AssertionFilter::flush()
{
    return std::exchange(m_held, {});
}

std::string AssertionFilter::takeReport()
{
    return std::exchange(m_report, {});
}

} // namespace kiln

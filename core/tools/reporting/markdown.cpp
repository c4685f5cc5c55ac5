#include "core/formats/outputs/saved_files.h"
#include "core/model/overloaded.h"
#include "core/model/text.h"
#include "core/tools/reporting/blocks.h"
#include <span>

namespace kiln::page {
namespace {

/// One line, in which nothing is markup, a link or a mention.
std::string literal(std::string_view text)
{
    std::string escaped;
    const std::string line = printable(trimmed(text)) + ' ';
    for (const char& character : std::span(line).first(line.size() - 1)) {
        const bool opensBlock = std::ranges::all_of(escaped, [](unsigned char c) { return std::isdigit(c); })
                             && contains(std::string_view(escaped.empty() ? "+-=" : ".)"), character)
                             && !std::isdigit(static_cast<unsigned char>((&character)[1]));
        if (opensBlock || contains(std::string_view("\\`*_[]<>|~&$!#"), character))
            escaped += '\\';
        escaped += character == '\n' || character == '\r' ? ' ' : character;
        if (character == '@')
            escaped += "&#8288;"; // An invisible character keeps GitHub from notifying anyone.
    }
    return replaced(escaped, "://", "\\://");
}

std::string cellOf(const Text& text)
{
    return text.tone == Tone::Bad && !trimmed(text.text).empty() ? "**" + literal(text.text) + "**"
                                                                 : literal(text.text);
}

std::string markdownOf(const Table& table)
{
    std::string headings = "|", rules = "|", rows;
    for (std::size_t i = 0; i < table.headings.size(); ++i) {
        headings += " " + literal(table.headings[i]) + " |";
        rules += table.alignments.at(i) == 'r' ? " ---: |" : " --- |";
    }
    for (const std::vector<Text>& row : table.rows) {
        rows += "\n|";
        for (const Text& cell : row)
            rows += " " + cellOf(cell) + " |";
    }
    return headings + "\n" + rules + rows;
}

std::string markdownOf(const Bars& chart)
{
    double longest = 1e-300;
    for (const Bars::Bar& bar : chart.bars)
        longest = std::max(longest, bar.value.median);
    Table table{{"", "", ""}, "llr"};
    for (const Bars::Bar& bar : chart.bars)
        table.rows.push_back({{bar.label}, {barOf(bar.value.median / longest)}, {bar.text}});
    return markdownOf(table);
}

std::string markdownOf(const Differences& lines)
{
    std::string text, fence = "```";
    for (const DifferenceLine& line : lines)
        text += printable(diffLineOf(line)) + "\n";
    while (text.find(fence) != std::string::npos)
        fence += fence;
    return fence + "diff\n" + text + fence;
}

} // namespace

std::string diffLineOf(const DifferenceLine& line)
{
    return std::array{" ", "-", "+", "", ""}.at(static_cast<std::size_t>(line.kind)) + line.text;
}

std::string toMarkdown(const Page& page)
{
    std::string text = fmt::format("{}\n-->\n\n## {}\n", reportMark, literal(page.title));
    const Overloaded write{
        [](const Heading& heading) { return "### " + literal(heading.text); },
        [](const Text& paragraph) { return cellOf(paragraph); },
        [](const Lines&) { return std::string(); },
        [](const auto& block) { return markdownOf(block); },
    };
    for (const Block& block : page.blocks) {
        if (const std::string written = std::visit(write, block); !written.empty())
            text += "\n" + written + "\n";
    }
    return withChecksum(text);
}

} // namespace kiln::page

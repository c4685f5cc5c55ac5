#pragma once

#include "core/tools/history/differences.h"

#include <variant>

// What a report shows, apart from its format. Every string is plain text, which the writers escape.

namespace kiln::page {

enum class Tone { Plain, Good, Bad, Muted };

struct Text
{
    std::string text;
    Tone tone = Tone::Plain;
};

struct Heading
{
    std::string text;
};

struct Table
{
    std::vector<std::string> headings;
    std::string alignments; ///< an l or an r for each column
    std::vector<std::vector<Text>> rows{};
};

struct Bars
{
    struct Bar
    {
        std::string label, text;
        Estimate value;
    };

    std::vector<Bar> bars;
};

/// Times against a size. A table of the same figures must follow, since Markdown leaves the chart out.
struct Lines
{
    struct Line
    {
        std::string label;
        std::map<double, std::optional<double>> points; ///< A wrong one has no time.
    };

    std::string axis;
    std::vector<Line> lines;
};

using Block = std::variant<Heading, Text, Table, Bars, Lines, Differences>;

struct Page
{
    std::string title;
    std::vector<Block> blocks;
};

std::string toHtml(const Page& page);
std::string toMarkdown(const Page& page);

/// Escapes text for HTML and XML, in an element or an attribute.
std::string markup(std::string_view text);
/// "+", "-" or a space, as a unified diff has them, and then the text.
std::string diffLineOf(const DifferenceLine& line);

} // namespace kiln::page

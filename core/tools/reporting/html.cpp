#include "core/formats/outputs/saved_files.h"
#include "core/model/overloaded.h"
#include "core/model/text.h"
#include "core/tools/reporting/blocks.h"

#include <QString>

#include <cmath>

namespace kiln::page {
namespace {

constexpr std::string_view styleSheet =
#include "report.css.inc"
    ;
constexpr std::size_t colourCount = 8; // as in the style sheet

std::string_view classOf(Tone tone)
{
    return std::array{"", "good", "bad", "muted"}.at(static_cast<std::size_t>(tone));
}

std::string htmlOf(const Table& table)
{
    const auto side = [&](std::size_t column) { return table.alignments.at(column) == 'r' ? "number " : ""; };
    std::string html = "<div class=\"wide\"><table>\n<tr>";
    for (std::size_t i = 0; i < table.headings.size(); ++i)
        html += fmt::format(R"(<th class="{}">{}</th>)", side(i), markup(table.headings[i]));
    for (const std::vector<Text>& row : table.rows) {
        html += "</tr>\n<tr>";
        for (std::size_t i = 0; i < row.size(); ++i)
            html += fmt::format(R"(<td class="{}{}">{}</td>)", side(i), classOf(row[i].tone), markup(row[i].text));
    }
    return html + "</tr>\n</table></div>";
}

std::string htmlOf(const Bars& chart)
{
    double longest = 1e-300;
    for (const Bars::Bar& bar : chart.bars)
        longest = std::max(longest, bar.value.high);
    std::string html = R"(<div class="bars">)";
    for (const auto& [label, text, value] : chart.bars)
        html += fmt::format(R"(
<span>{}</span><span class="track"><span class="bar" style="width:{:.2f}%"></span><span class="interval" style="left:{:.2f}%;width:{:.2f}%"></span></span><span class="number">{}</span>)",
                            markup(label), 100 * value.median / longest, 100 * value.low / longest,
                            100 * (value.high - value.low) / longest, markup(text));
    return html + "\n</div>";
}

/// Maps values to pixels: logarithmically where they are far apart, and otherwise from zero.
struct Scale
{
    Scale(const std::vector<double>& values, double from, double to)
        : low(std::ranges::min(values))
        , high(std::ranges::max(values))
        , isLogarithmic(low > 0 && high >= 8 * low)
        , from(from)
        , to(to)
    {
        low = isLogarithmic ? low : std::min(low, 0.0);
        high = high > low ? high : low + 1;
    }

    double pixelOf(double value) const
    {
        return std::lerp(from, to,
                         isLogarithmic ? std::log(value / low) / std::log(high / low) : (value - low) / (high - low));
    }
    double valueAt(double share) const
    {
        return isLogarithmic ? low * std::pow(high / low, share) : std::lerp(low, high, share);
    }

    double low, high;
    bool isLogarithmic;
    double from, to;
};

std::string svgOf(const Lines::Line& line, std::size_t number, const Scale& x, const Scale& y)
{
    std::string path, marks;
    bool isJoined = false;
    for (const auto& [size, time] : line.points) {
        if (time) {
            path += fmt::format("{}{:.1f} {:.1f}", isJoined ? 'L' : 'M', x.pixelOf(size), y.pixelOf(*time));
            marks += fmt::format(R"(<circle cx="{:.1f}" cy="{:.1f}" r="3"/>)", x.pixelOf(size), y.pixelOf(*time));
        } else {
            path += fmt::format("M{:.1f} {}l8 8m0 -8l-8 8", x.pixelOf(size) - 4, 2 + 10 * (number % 3));
        }
        isJoined = time.has_value();
    }
    return fmt::format(R"(<g class="series c{}"><path d="{}"/>{}</g>)", number % colourCount, path, marks);
}

std::string htmlOf(const Lines& chart)
{
    std::vector<double> sizes, times;
    for (const Lines::Line& line : chart.lines) {
        for (const auto& [size, time] : line.points) {
            sizes.push_back(size);
            if (time)
                times.push_back(*time);
        }
    }
    if (times.empty())
        return {};
    const Scale x(sizes, 90, 730), y(times, 270, 40);
    std::string html = fmt::format(
        R"(<svg viewBox="0 0 760 315" role="img" aria-label="Time against {0}"><text x="410" y="310" text-anchor="middle">{0}</text>)",
        markup(chart.axis));
    for (const double share : {0.0, 0.25, 0.5, 0.75, 1.0})
        html += fmt::format(
            R"(<path class="grid" d="M85 {0:.1f}H735"/><text x="78" y="{0:.1f}" dy="4" text-anchor="end">{1}</text>)",
            y.pixelOf(y.valueAt(share)), formatDuration(y.valueAt(share)));
    std::ranges::sort(sizes);
    for (double last = 0; const double size : sizes) {
        if (x.pixelOf(size) - last > 56)
            html +=
                fmt::format(R"(<text x="{:.1f}" y="290" text-anchor="middle">{}</text>)", last = x.pixelOf(size), size);
    }
    std::string legend;
    for (std::size_t i = 0; i < chart.lines.size(); ++i) {
        html += svgOf(chart.lines[i], i, x, y);
        legend +=
            fmt::format(R"(<span><b class="c{}">■</b> {}</span> )", i % colourCount, markup(chart.lines[i].label));
    }
    return html
         + fmt::format("</svg>\n<p class=\"legend\">{}{}</p>", legend,
                       times.size() < sizes.size() ? "<span>✕ a wrong result</span>" : "");
}

std::string htmlOf(const Differences& lines)
{
    constexpr std::array classes{"", "removed", "added", "title", "muted"};
    std::string html = "<pre>";
    for (const DifferenceLine& line : lines)
        html += fmt::format(R"(<span class="{}">{}</span>)", classes.at(static_cast<std::size_t>(line.kind)),
                            markup(diffLineOf(line)) + "\n");
    return html + "</pre>";
}

} // namespace

std::string markup(std::string_view text)
{
    return QString::fromStdString(printable(text)).toHtmlEscaped().toStdString();
}

std::string toHtml(const Page& page)
{
    std::string html = fmt::format(R"(<!doctype html>{0}
-->
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>{1}</title>
<style>
{2}</style>
<h1>{1}</h1>
)",
                                   reportMark, markup(page.title), styleSheet);
    const Overloaded write{
        [](const Heading& heading) { return fmt::format("<h2>{}</h2>", markup(heading.text)); },
        [](const Text& text) { return fmt::format(R"(<p class="{}">{}</p>)", classOf(text.tone), markup(text.text)); },
        [](const auto& block) { return htmlOf(block); },
    };
    for (const Block& block : page.blocks)
        html += std::visit(write, block) + "\n";
    return withChecksum(html + "</html>\n");
}

} // namespace kiln::page

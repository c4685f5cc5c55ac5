#include "app/cli/profile_text.h"

#include "app/cli/printing.h"
#include "core/tools/profiling/line_figures.h"
#include "core/tools/profiling/profile_comparison.h"

namespace kiln::cli {
namespace {

constexpr std::size_t mostKernels = 5, mostLines = 12, mostAccesses = 8, widestSource = 48;

std::string upperCase(std::string text)
{
    std::ranges::transform(text, text.begin(), [](unsigned char letter) { return std::toupper(letter); });
    return text;
}

std::string placeIn(const KernelProfile& kernel, const std::string& file, int line)
{
    return file == kernel.file ? std::to_string(line)
                               : fmt::format("{}:{}", std::filesystem::path(file).filename().string(), line);
}

std::string shortened(std::string text)
{
    std::size_t end = widestSource - 1;
    if (text.size() <= widestSource)
        return text;
    while (end > 0 && (text[end] & 0xc0) == 0x80)
        --end;
    return text.substr(0, end) + "…";
}

/// The `most` items with the highest rank, in their order.
template<typename Item, typename Rank>
std::vector<const Item*> topOf(std::vector<const Item*> items, std::size_t most, Rank rank)
{
    std::vector<const Item*> top = items;
    std::ranges::stable_sort(top, std::greater(), rank);
    top.resize(std::min(top.size(), most));
    std::erase_if(items, [&](const Item* item) { return items.size() > most && !contains(top, item); });
    return items;
}

void printMetrics(const Profile& profile, const KernelProfile& kernel, const KernelProfile* before)
{
    Table table{{"", "FIGURE", "VALUE", before ? "BASELINE" : "", before ? "CHANGE" : ""}};
    std::optional<Basis> basis;
    const Metrics old = before ? before->metrics : Metrics();
    for (const MetricInfo& info : profile.metricsToShow(kernel.metrics, old)) {
        const bool isFirst = std::exchange(basis, info.basis) != info.basis;
        table.push_back({std::string(isFirst ? basisNames.at(static_cast<std::size_t>(info.basis)) : ""),
                         profile.labelOf(info), kernel.metrics.text(info.metric), old.text(info.metric),
                         describeChange(old.find(info.metric), kernel.metrics.find(info.metric))});
    }
    printTable(table, "llrrr");
}

void printLines(const Profile& profile, const KernelProfile& kernel, std::size_t most)
{
    std::vector<const LineProfile*> lines;
    std::ranges::transform(kernel.lines, std::back_inserter(lines), [](const LineProfile& line) { return &line; });
    lines = topOf(std::move(lines), most, &LineProfile::cost);
    Table table(lines.size() + 1);
    const auto addColumn = [&](const std::string& title, const auto& textOf) {
        table.front().push_back(title);
        for (std::size_t i = 0; i < lines.size(); ++i)
            table[i + 1].push_back(textOf(*lines[i]));
    };
    addColumn("LINE", [&](const LineProfile& line) { return placeIn(kernel, line.file, line.line); });
    for (const LineFigure& figure : lineFigures()) {
        if (std::ranges::any_of(lines, [&](const LineProfile* line) { return figure.of(line->metrics).has_value(); }))
            addColumn(upperCase(figure.title(profile.architecture)),
                      [&](const LineProfile& line) { return figure.text(line.metrics); });
    }
    addColumn("SOURCE", [](const LineProfile& line) { return shortened(line.text); });
    printTable(table, std::string(table.front().size() - 1, 'r') + "l");
    if (lines.size() < kernel.lines.size())
        printOut("These are the costliest of {}; --all shows every line and access.\n\n",
                 plural(kernel.lines.size(), "line"));
}

void printAccesses(const Profile& profile, const KernelProfile& kernel, std::size_t most)
{
    std::vector<const AccessProfile*> accesses;
    for (const LineProfile& line : kernel.lines) {
        for (const AccessProfile& access : line.accesses) {
            if (access.isSeen())
                accesses.push_back(&access);
        }
    }
    Table table{{"LINE", "ACCESS", "KIND", "BYTES", "COST", "STRIDE"}};
    for (const AccessProfile* access : topOf(std::move(accesses), most, &AccessProfile::cost)) {
        const CodeSite& site = access->source.site;
        table.push_back({placeIn(kernel, site.file, site.line), shortened(site.action), describeKind(access->source),
                         formatBytes(static_cast<std::uint64_t>(access->bytes)),
                         describeCost(*access, profile.architecture), describeStrides(*access)});
    }
    printTable(table, "rllrll");
}

/// All kernels, the costliest first.
void printRanking(std::vector<const KernelProfile*> kernels, std::size_t shown)
{
    std::ranges::stable_sort(kernels, std::greater(), &KernelProfile::cost);
    Table table{{"KERNEL", "COST", "LAUNCHES", "TIME"}};
    for (const KernelProfile* kernel : kernels)
        table.push_back({kernel->name, kernel->metrics.text(Metric::CostShare), kernel->metrics.text(Metric::Launches),
                         kernel->metrics.text(Metric::Time)});
    printTable(table, "lrrr");
    if (shown < kernels.size())
        printOut("The costliest {} of {} are shown in detail; --all shows every one.\n\n", shown,
                 plural(kernels.size(), "kernel"));
}

} // namespace

void printProfile(const Profile& profile, const Profile* baseline, bool showsAllLines)
{
    std::vector<const KernelProfile*> kernels;
    std::ranges::transform(profile.kernels, std::back_inserter(kernels), [](const KernelProfile& one) { return &one; });
    const auto shown = topOf(kernels, showsAllLines ? SIZE_MAX : mostKernels, &KernelProfile::cost);
    for (const KernelProfile* each : shown) {
        const KernelProfile& kernel = *each;
        printOut("{}, in groups of {}.", kernel.name, formatShape(kernel.localSize));
        if (const std::string limit = describeLimit(kernel); !limit.empty())
            printOut(" {}", limit);
        if (kernel.metrics.find(Metric::Occupancy))
            printOut(" A compute unit holds {}.", kernel.occupancy->text());
        printOut("\n\n");
        printMetrics(profile, kernel, baseline ? counterpartOf(kernel, profile, *baseline) : nullptr);
        printLines(profile, kernel, showsAllLines ? SIZE_MAX : mostLines);
        printAccesses(profile, kernel, showsAllLines ? SIZE_MAX : mostAccesses);
    }
    if (kernels.size() > 1)
        printRanking(kernels, shown.size());
    for (const Advice& advice : profile.advice)
        printOut("{}:{}: {} in {}, about {} of the cost\n    {}\n    {}\n\n", advice.site.file, advice.site.line,
                 lowerCase(advice.title()), advice.kernel, formatShare(advice.gain), advice.evidence, advice.cure);
    for (const Advice& advice : baseline ? curedAdvice(profile, *baseline) : std::vector<Advice>())
        printOut("Gone since the baseline: {} in {}.\n", lowerCase(advice.title()), advice.kernel);
    for (const std::string& note : profile.notes)
        printOut("Note: {}\n", note);
}

void printGrid(const Grid& grid)
{
    constexpr std::array shades{"·", "░", "▒", "▓", "█"};
    const std::size_t columns = std::min(grid.columns, 64U), rows = std::min(grid.rows, 16U);
    std::vector<double> sums(columns * rows), counts(sums.size());
    for (std::size_t i = 0; i < grid.values.size(); ++i) {
        const std::size_t cell =
            i / grid.columns * rows / grid.rows * columns + i % grid.columns * columns / grid.columns;
        sums[cell] += grid.values[i];
        ++counts[cell];
    }
    std::ranges::transform(sums, counts, sums.begin(), std::divides());
    const double most = std::max(std::ranges::max(sums), 1e-30);
    for (std::size_t cell = 0; cell < sums.size(); ++cell)
        printOut("{}{}", shades.at(static_cast<std::size_t>(std::ceil(sums[cell] / most * (shades.size() - 1)))),
                 (cell + 1) % columns == 0 ? "\n" : "");
    printOut("\n");
}

} // namespace kiln::cli

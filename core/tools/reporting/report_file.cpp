#include "core/tools/reporting/report_file.h"

#include "core/formats/files.h"
#include "core/model/text.h"
#include "core/model/tuning_digest.h"
#include "core/tools/reporting/blocks.h"

namespace kiln {
namespace {

using page::Text;
using page::Tone;

constexpr std::size_t mostRows = 20; // of a search's variants, and of a test's failures

Text verdictOf(const Outcome& outcome)
{
    return {std::string(shortVerdict(outcome)), outcome.ok() ? Tone::Good : Tone::Bad};
}

class Composer
{
public:
    page::Page compose(const ReportContents& contents) &&
    {
        addHead(contents);
        if (contents.ranking)
            add(*contents.ranking);
        if (contents.timings && !contents.ranking)
            add(*contents.timings);
        if (contents.tests)
            add(*contents.tests);
        add(contents.checks);
        if (contents.sweep && !contents.sweep->lines.empty())
            add(*contents.sweep);
        if (contents.search && !contents.search->results.empty())
            add(*contents.search);
        if (contents.findings)
            add(*contents.findings);
        if (contents.profile)
            add(*contents.profile);
        if (!contents.changes.empty()) {
            heading(contents.changesTitle);
            m_blocks.emplace_back(contents.changes);
        }
        return {contents.title, std::move(m_blocks)};
    }

private:
    void heading(std::string text) { m_blocks.emplace_back(page::Heading{std::move(text)}); }
    void say(std::string text, Tone tone = Tone::Plain)
    {
        if (!text.empty())
            m_blocks.emplace_back(Text{std::move(text), tone});
    }
    void note(const std::vector<std::string>& notes)
    {
        for (const std::string& text : notes)
            say(text, Tone::Muted);
    }
    void show(page::Table table)
    {
        if (!table.rows.empty())
            m_blocks.emplace_back(std::move(table));
    }

    void addHead(const ReportContents& contents)
    {
        if (contents.device)
            say(fmt::format("{}, driver {}", contents.device->fullName(), contents.device->driverVersion), Tone::Muted);
        if (!contents.ranking && !contents.tests) // Those give their own failures.
            say(contents.outcome.text(), Tone::Bad);
        std::vector<std::string> params;
        for (const Param& param : contents.workspace ? contents.workspace->params : std::vector<Param>())
            params.push_back(param.name + " = " + param.value);
        if (!params.empty())
            say(fmt::format("Params: {}", fmt::join(params, ", ")));
        if (contents.workspace && !contents.workspace->chosen.empty()
            && ((contents.timings && !contents.ranking) || contents.findings || contents.profile || contents.search))
            say("Chosen variant: " + contents.workspace->chosen);
        note(contents.notes);
    }

    void add(const Ranking& ranking)
    {
        heading("Ranking");
        say(describe(ranking));
        page::Table table{{"Rank", "Variant", "Result", "Median", "Speed-up"}, "lllrr"};
        page::Bars chart;
        for (const RankedVariant& variant : ranking.variants) {
            table.rows.push_back({{describeRank(variant)},
                                  {variant.name},
                                  verdictOf(variant.outcome),
                                  {variant.rank ? describe(variant.time) : ""},
                                  {describeSpeedup(variant)}});
            if (variant.rank)
                chart.bars.push_back({variant.name, formatDuration(variant.time.median), variant.time});
        }
        show(std::move(table));
        if (!chart.bars.empty()) {
            m_blocks.emplace_back(std::move(chart));
            say(fmt::format("Timed by turns, with 95% intervals. Speed-ups are over {}.", ranking.basis), Tone::Muted);
        }
        for (const RankedVariant& variant : ranking.variants)
            say(variant.rank ? "" : variant.name + ": " + variant.outcome.text(), Tone::Bad);
        note(ranking.notes);
    }

    void add(const Benchmark& benchmark)
    {
        heading("Times");
        std::vector<Timing> timings = benchmark.kernels;
        if (benchmark.total)
            timings.push_back(*benchmark.total);
        page::Table table{{"Kernel", "Launches", "Time of each", "Rate", "Against the baseline"}, "lrrrl"};
        page::Bars chart;
        for (const Timing& timing : timings) {
            const auto launches = static_cast<double>(timing.launches);
            const bool isTotal = table.rows.size() == benchmark.kernels.size();
            table.rows.push_back({{timing.name},
                                  {isTotal ? "" : formatCount(timing.launches)},
                                  {timing.sampleCount > 1 ? describe(timing.time) : formatDuration(timing.time.median)},
                                  {timing.flops > timing.bytes ? formatRate(timing.gigaflopsPerSecond(), "GFLOP/s")
                                   : timing.bytes > 0          ? formatRate(timing.gigabytesPerSecond(), "GB/s")
                                                               : ""},
                                  {timing.change ? describeChange(timing) : ""}});
            if (!isTotal)
                chart.bars.push_back(
                    {timing.name,
                     formatDuration(launches * timing.time.median),
                     {launches * timing.time.median, launches * timing.time.low, launches * timing.time.high}});
        }
        show(withoutEmptyColumns(std::move(table)));
        if (chart.bars.size() > 1)
            m_blocks.emplace_back(std::move(chart));
        say(benchmark.seconds > 0 ? describeSampling(benchmark)
                                  : "From one run, which is less reliable than a benchmark.",
            Tone::Muted);
        note(benchmark.warnings);
    }

    static page::Table withoutEmptyColumns(page::Table table)
    {
        for (auto column = std::ssize(table.headings); column-- > 0;) {
            if (std::ranges::any_of(table.rows,
                                    [&](const std::vector<Text>& row) { return !row[column].text.empty(); }))
                continue;
            table.headings.erase(table.headings.begin() + column);
            table.alignments.erase(column, 1);
            for (std::vector<Text>& row : table.rows)
                row.erase(row.begin() + column);
        }
        return table;
    }

    void add(const TestGrid& grid)
    {
        heading("Tests");
        say(describe(grid));
        page::Table table{{"Size"}, std::string(grid.variants.size() + 1, 'l')};
        for (const std::string& variant : grid.variants)
            table.headings.push_back(variant.empty() ? "Result" : variant);
        for (std::size_t size = 0; size < grid.sizes.size(); ++size) {
            std::vector<Text>& row = table.rows.emplace_back(1, Text{titleOf(grid.sizes[size])});
            for (std::size_t variant = 0; variant < grid.variants.size(); ++variant)
                row.push_back(grid.at(size, variant) ? verdictOf(grid.at(size, variant)->outcome)
                                                     : Text{"not run", Tone::Muted});
        }
        show(std::move(table));
        for (std::size_t shown = 0; const auto& [tests, cause] : causesOf(grid))
            say(shown++ < mostRows ? fmt::format("{}: {}", tests, cause) : "");
        note(grid.notes);
    }

    void add(const std::vector<CheckResult>& checks)
    {
        if (!checks.empty())
            heading("Checks");
        for (const CheckResult& check : checks) {
            say((check.passed() ? "✓ " : "✕ ") + describe(check), check.passed() ? Tone::Good : Tone::Bad);
            say(check.narrowMiss ? describe(*check.narrowMiss) : "");
        }
    }

    void add(const Sweep& sweep)
    {
        heading("Sweep");
        page::Lines chart{sweep.axis.name};
        page::Table table{{sweep.axis.name}, std::string(sweep.lines.size() + 1, 'r')};
        for (const std::string& value : sweep.axis.values)
            table.rows.emplace_back(sweep.lines.size() + 1).front() = {value};
        for (const SweepLine& line : sweep.lines) {
            auto& points = chart.lines.emplace_back(line.label).points;
            for (std::size_t i = 0; const VariantResult& point : line.points) {
                points[evaluate(point.values.front(), {}).real()] =
                    point.ok() ? std::optional(point.time.median) : std::nullopt;
                table.rows.at(i++)[table.headings.size()] =
                    point.ok() ? Text{describeTime(point)} : verdictOf(point.outcome);
            }
            table.headings.push_back(line.label);
        }
        m_blocks.emplace_back(std::move(chart));
        show(std::move(table));
        note(sweep.notes);
    }

    void add(const Search& search)
    {
        heading("Tuning");
        say(describeWinner(search));
        page::Table table{{"Values", "Result", "Median"}, "llr"};
        for (const VariantResult* variant : kiln::ranking(search)) {
            if (table.rows.size() < mostRows)
                table.rows.push_back({{describe(search.axes, *variant)},
                                      {std::string(shortVerdict(*variant)), variant->ok() ? Tone::Plain : Tone::Bad},
                                      {variant->ok() ? describeTime(*variant) : ""}});
        }
        show(std::move(table));
        note({describeProgress(search), search.verification});
        note(search.notes);
    }

    void add(const std::vector<Finding>& findings)
    {
        heading("Findings");
        say(findings.empty() ? "Check found no fault." : "", Tone::Good);
        page::Table table{{"Kind", "Fault"}, "ll"};
        for (const Finding& finding : findings)
            table.rows.push_back(
                {{std::string(findingTitle(finding.kind)), Tone::Bad}, {describe(finding) + " " + finding.advice}});
        show(std::move(table));
    }

    void add(const Profile& profile)
    {
        heading("Profile");
        say(fmt::format("Modelled for {}. {}", profile.architecture.title, profile.summary()));
        page::Table table{{"Kind", "Where", "Advice"}, "lll"};
        for (const Advice& advice : profile.advice)
            table.rows.push_back(
                {{std::string(advice.title())},
                 {fmt::format("{}, {}", advice.kernel, describe(Site{advice.site.file, advice.site.line}))},
                 {advice.message()}});
        show(std::move(table));
        for (const KernelProfile& kernel : profile.kernels)
            say(kernel.limit() ? kernel.name + ": " + describeLimit(kernel) : "");
        note(profile.notes);
    }

    std::vector<page::Block> m_blocks;
};

} // namespace

void checkReportName(const std::filesystem::path& path)
{
    if (!contains(std::array{".html", ".htm", ".md"}, extensionOf(path)))
        refuse("A report's name ends in .html or .md, and {} does not.", inQuotes(path.filename().string()));
}

void saveReport(const std::filesystem::path& path, const ReportContents& contents)
{
    checkReportName(path);
    const page::Page page = Composer().compose(contents);
    writeText(path, {extensionOf(path) == ".md" ? page::toMarkdown(page) : page::toHtml(page)});
}

} // namespace kiln

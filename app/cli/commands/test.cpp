#include "app/cli/checks.h"
#include "app/cli/job_command.h"
#include "core/edits/variant_edits.h"
#include "core/model/params.h"
#include "core/model/variants.h"
#include "core/tools/variants/testing.h"

namespace kiln::cli {
namespace {

constexpr std::size_t mostPrintedFailures = 10;

void printTestGrid(const TestGrid& grid)
{
    Table table{{"SIZE"}};
    for (const std::string& variant : grid.variants)
        table.front().push_back(variant.empty() ? "RESULT" : variant);
    for (std::size_t size = 0; size < grid.sizes.size(); ++size) {
        table.push_back({titleOf(grid.sizes[size])});
        for (std::size_t variant = 0; variant < grid.variants.size(); ++variant) {
            const TestResult* result = grid.at(size, variant);
            table.back().emplace_back(!result                ? ""
                                      : result->outcome.ok() ? "ok"
                                                             : "✕ " + std::string(shortVerdict(result->outcome)));
        }
    }
    printTable(table, std::string(grid.variants.size() + 1, 'l'));
    const auto causes = causesOf(grid);
    for (const auto& [tests, cause] : std::span(causes).first(std::min(causes.size(), mostPrintedFailures)))
        printOut("{}: {}\n", tests, cause);
    if (causes.size() > mostPrintedFailures)
        printOut("--json has the other causes.\n");
    const CheckResult* widest = nullptr;
    for (const TestResult& result : grid.results) {
        for (const CheckResult& check : result.checks) {
            if (check.narrowMiss
                && (!widest || check.narrowMiss->offered.relative > widest->narrowMiss->offered.relative))
                widest = &check;
        }
    }
    if (widest)
        printToleranceHelp(*widest);
}

class TestCommand : public JobCommand
{
    void declare(Flags& flags) override
    {
        declareJob(flags);
        flags.add("--size", "NAME=VALUE,…", m_sizes, "Test at this size, in place of the workspace's sizes");
        flags.add("--awkward", m_addsAwkward, "Also test at 1, at primes, and either side of the work-group's size");
        flags.add("--junit", "FILE", m_junitFile, "Write the results as JUnit XML",
                  {.ifEmpty = "A file's name is needed", .output = OutputRule{OutputKind::Report}});
        declareReport(flags);
    }

    void chooseSizes()
    {
        Workspace workspace = *m_job.workspace;
        for (const std::string& setting : m_settings) {
            const std::string name(trimmed(std::string_view(setting).substr(0, setting.find('='))));
            if (m_sizes.empty()
                && std::ranges::any_of(workspace.sizes, [&](const SizeSpec& size) { return findNamed(size, name); }))
                warn(fmt::format("The workspace's sizes override --set {}. Use --size to test one size.", name));
        }
        if (!m_sizes.empty())
            workspace.sizes.clear();
        for (const std::string& text : m_sizes)
            at("--size", [&] { atSize(workspace, workspace.sizes.emplace_back(parseSettings(text))); });
        if (m_addsAwkward) {
            reach(Goal::Build);
            if (workspace.sizes.empty())
                workspace.sizes.emplace_back();
            std::ranges::copy(at("--awkward", [&] { return awkwardSizes(workspace, m_report.programs); }),
                              std::back_inserter(workspace.sizes));
        }
        m_job = m_job.with(std::move(workspace));
    }

    void run() override
    {
        start();
        chooseSizes();
        TestReport result = testVariants(m_pipeline, m_job, m_target, m_variant, jobControl());
        m_grid = std::move(result.grid);
        if (m_grid) {
            m_conclusion = describe(*m_grid);
            warnAll(m_grid->notes);
        }
        adopt(std::move(result.report));
    }

    void addToReport(ReportContents& contents) const override { contents.tests = m_grid; }

    void writeReports() override
    {
        JobCommand::writeReports();
        if (!m_junitFile.empty() && m_job.workspace) {
            checkOutputs();
            at("--junit",
               [&] { saveJUnit(m_junitFile, std::filesystem::path(m_file).stem(), m_grid, m_report.outcome); });
        }
    }

    void printText() const override
    {
        if (!m_grid)
            return;
        printOut("Ran on {} ({}).\n\n", m_target.device.name, m_target.device.id);
        printGuess();
        printTestGrid(*m_grid);
    }

    Json resultJson(const TestResult& result) const
    {
        Json params = Json::object();
        attempt([&] { // The result's message says what is wrong with a param.
            const Scope scope =
                resolveParams(atSize(withVariant(*m_job.workspace, result.variant), result.size).params);
            for (const auto& [name, number] : scope.numbers)
                params[name] = number.isInteger() ? Json::parse(number.text()) : Json(number.real());
            for (const auto& [name, text] : scope.texts)
                params[name] = text;
        });
        return {{"variant", orNull(result.variant)},
                {"params", params},
                {"status", statusName(result.outcome.status)},
                {"message", result.outcome.text()},
                {"checks", listOf(result.checks, checkJson)}};
    }

    void addJson(Json& object) const override
    {
        object["results"] = listOf(m_grid ? m_grid->results : std::vector<TestResult>(),
                                   [this](const TestResult& result) { return resultJson(result); });
    }

    std::vector<std::string> m_sizes;
    bool m_addsAwkward = false;
    std::string m_junitFile;

    std::optional<TestGrid> m_grid;
};

} // namespace

std::unique_ptr<Command> makeTest()
{
    return std::make_unique<TestCommand>();
}

} // namespace kiln::cli

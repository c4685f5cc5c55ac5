#include "core/tools/tuning/sweep.h"
#include "app/cli/job_command.h"
#include "core/formats/tuning_export.h"
#include "core/formats/tuning_json.h"
#include "core/formats/workspace_file.h"
#include "core/model/tuning_digest.h"
#include "core/model/variants.h"
#include "core/model/workspace_text.h"
#include "core/tools/tuning/space_spec.h"

namespace kiln::cli {
namespace {

SweepRequest::Setting settingOf(const std::string& text, const Workspace& workspace)
{
    SweepRequest::Setting setting;
    if (!workspace.variants.empty() && text.find('=') == std::string::npos)
        return {.variant = at("--variant", [&] { return variantNamed(workspace, text).name; })};
    for (const std::string& part : splitFormulas(text)) {
        const auto given = splitSetting("--variant", part, "NAME=VALUE,…");
        const TuneAxis& axis = setting.axes.emplace_back(
            at("--variant", [&] { return axisOf(workspace, given.first, {std::string(trimmed(given.second))}); }));
        setting.values.push_back(axis.values.front());
    }
    if (setting.axes.empty())
        refuse("--variant takes NAME=VALUE,…, and this one is empty.");
    return setting;
}

void printSweep(const Sweep& sweep)
{
    for (const SweepLine& line : sweep.lines) {
        Table table{{sweep.axis.name, "MEDIAN", ""}};
        for (const VariantResult& point : line.points)
            table.push_back({point.values.front(), point.ok() ? describeTime(point) : std::string(shortVerdict(point)),
                             point.ok() ? describeRates(point) : replaced(point.outcome.message, "\n", " ")});
        if (!line.points.empty())
            printOut("{}\n", line.label);
        printTable(table, "rrl");
    }
}

class SweepCommand : public JobCommand
{
    void declare(Flags& flags) override
    {
        declareJob(flags, {.hasSelector = false, .hasVariant = false});
        flags.add("--over", "NAME=VALUES", m_over,
                  "The param and its values: N=256,512 or 'N={from: 256, to: 8192, times: 2}'", {.isRequired = true});
        flags.add("--variant", "NAME[=VALUE,…]", m_variants,
                  "A line for this variant, or with these values (default: each variant)");
        flags.add("--device", "SEL", m_selectors, "A device to run on; each gets its own lines");
        flags.add("--export", "FILE.csv", m_exports, "Save the points",
                  {.output = OutputRule{OutputKind::Report, checkSweepFileName}});
        declareReport(flags);
    }

    void run() override
    {
        m_selector = m_selectors.empty() ? "" : m_selectors.front();
        start(m_selectors.size() > 1 ? Need::AllDevices : Need::OneDevice);
        const auto over = splitSetting("--over", m_over, "NAME=VALUES");
        SweepRequest request{over.first, parseValue(over.second), {m_target}};
        at("--over", [&] { axisOf(*m_job.workspace, request.param, request.values); });
        for (std::size_t i = 1; i < m_selectors.size(); ++i)
            request.targets.push_back(chooseTarget(m_drivers, m_selectors[i]));
        for (const std::string& text : m_variants)
            request.variants.push_back(settingOf(text, *m_job.workspace));

        searchVariants([&](const Control& stoppable) {
            const Sweep& result = m_sweep.emplace(sweep(m_job, request, stoppable));
            warnAll(result.notes);
            for (const std::string& file : result.lines.empty() ? std::vector<std::string>() : m_exports)
                at("--export", [&] { saveSweep(file, result); });
            if (!result.outcome.ok())
                throw Error(result.outcome);
        });
    }

    void addToReport(ReportContents& contents) const override { contents.sweep = m_sweep; }

    void printText() const override
    {
        if (!m_sweep)
            return;
        printGuess();
        printSweep(*m_sweep);
    }

    void addJson(Json& object) const override
    {
        const Sweep sweep = m_sweep.value_or(Sweep());
        object["lines"] = listOf(sweep.lines, [&](const SweepLine& line) {
            return Json{{"label", line.label},
                        {"device", line.device},
                        {"points", listOf(line.points, [&](const VariantResult& point) {
                             return variantToJson({sweep.axis}, point);
                         })}};
        });
    }

    std::string m_over;
    std::vector<std::string> m_variants, m_selectors, m_exports;

    std::optional<Sweep> m_sweep;
};

} // namespace

std::unique_ptr<Command> makeSweep()
{
    return std::make_unique<SweepCommand>();
}

} // namespace kiln::cli

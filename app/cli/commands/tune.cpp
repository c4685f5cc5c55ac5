#include "app/cli/job_command.h"
#include "core/formats/tuning_export.h"
#include "core/formats/tuning_json.h"
#include "core/formats/workspace_file.h"
#include "core/model/tuning_digest.h"
#include "core/tools/tuning/tuner.h"
#include "core/tools/tuning/variants.h"

namespace kiln::cli {
namespace {

constexpr std::size_t shownRight = 12, shownFaults = 12;

/// A tuned param that --set names keeps that one value.
Job withSettingsPinned(Job job, const std::vector<std::string>& settings)
{
    Workspace workspace = *job.workspace;
    for (const std::string& setting : settings) {
        const auto [name, value] = splitSetting("--set", setting, "NAME=VALUE");
        if (Field* tuned = workspace.tune ? findNamed(workspace.tune->space, name) : nullptr)
            tuned->value = {value};
    }
    job.workspace = std::make_shared<Workspace>(std::move(workspace));
    return job;
}

void printVariants(const Search& search)
{
    Table right{namesOf(search.axes)}, faults = right;
    const std::vector<const VariantResult*> order = ranking(search);
    const bool hasRates = !order.empty() && !describeRates(*order.front()).empty();
    right.front().insert(right.front().end(), {"MEDIAN", "", hasRates ? "RATE" : ""});
    faults.front().insert(faults.front().end(), {"", "REASON"});
    std::size_t hidden = 0;
    for (const VariantResult* variant : order) {
        std::vector<std::string> row = variant->values;
        const std::string verdict(shortVerdict(*variant));
        if (variant->ok() && right.size() <= shownRight) {
            row.insert(row.end(), {describeTime(*variant), verdict, describeRates(*variant)});
            right.push_back(std::move(row));
        } else if (!variant->ok() && faults.size() <= shownFaults) {
            row.insert(row.end(), {verdict, replaced(variant->outcome.message, "\n", " ")});
            faults.push_back(std::move(row));
        } else {
            ++hidden;
        }
    }
    const std::string values(search.axes.size(), 'r');
    printTable(right, values + "rll");
    printTable(faults, values + "ll");
    if (hidden > 0)
        printOut("{} more; --export and --json have them all.\n\n", formatCount(hidden));
}

void printEffects(const Search& search)
{
    Table table{{"PARAM", "EFFECT", "BEST TIME WITH EACH VALUE"}};
    for (const ParamEffect& effect : effectsOf(search)) {
        const TuneAxis& axis = search.axes[effect.axis];
        std::vector<std::string> times;
        const std::vector<std::string> bands = bandsOf(axis);
        for (std::size_t i = 0; i < bands.size(); ++i) {
            if (const VariantResult* best = effect.groups[i].best)
                times.push_back(fmt::format("{}: {}", bands[i], formatDuration(best->time.median)));
        }
        if (times.size() > 1)
            table.push_back(
                {axis.name, fmt::format("{:.2f}×", effect.spread),
                 times.size() > 8 ? plural(times.size(), "value") : fmt::format("{}", fmt::join(times, "  "))});
    }
    if (search.axes.size() > 1)
        printTable(table, "lrl");
}

void printSearch(const Search& search)
{
    if (search.results.empty())
        return;
    printOut("Tuned {} on {}: {}.\n{}\n\n",
             search.launch ? "the local size of " + search.kernel
                           : fmt::format("{}", fmt::join(namesOf(search.axes), ", ")),
             search.device, describe(search.size), search.verification);
    printVariants(search);
    printEffects(search);
    printOut("{}\n", describeProgress(search));
    if (bestOf(search))
        printOut("{}\n", describeWinner(search));
}

class TuneCommand : public JobCommand
{
    void declare(Flags& flags) override
    {
        declareJob(flags);
        flags.add("--strategy", "NAME", m_strategy,
                  "exhaustive, random or guided (default: exhaustive if the budget covers the space, else guided)",
                  {.choices = strategyNames});
        flags.add("--budget", "N", m_options.budget, "Try at most this many variants",
                  {.range = std::pair(1, 1'000'000'000)});
        flags.add("--time", "SECONDS", m_options.seconds, "Begin no variant after this long",
                  {.range = std::pair(0.001, 1e7)});
        flags.add("--seed", "N", m_options.seed, "For a random or guided search (default: 1)",
                  {.range = std::pair(0.0, 1e18)});
        flags.add("--local", m_tunesLocal, "Tune a launch's local size, as happens where there is no tune.space");
        flags.add("--step", "STEP", m_step, "That launch, by its id, kernel or place (default: the first)");
        flags.add("--workers", "N", m_options.workers,
                  "How many variants to build at once (default: by cores and memory)", {.range = std::pair(1, 64)});
        flags.add("--restart", m_options.restarts, "Do not resume a stopped search");
        flags.add("--export", "FILE", m_exports, "Save the results, as .csv or in the T4 format (.json)",
                  {.output = OutputRule{OutputKind::Report, checkSearchFileName}});
        flags.add("-o,--output", "FILE.kiln", m_outputFile, "Write the workspace with the winner's values",
                  {.output = OutputRule{OutputKind::Document, checkWorkspaceName}});
        declareReport(flags);
    }

    void run() override
    {
        start();
        if (!m_strategy.empty())
            m_options.strategy = chosen<Strategy>(strategyNames, m_strategy);
        if (m_tunesLocal || !m_step.empty())
            m_options.launch = launchNamed(m_step, *m_job.workspace);
        searchVariants([this](const Control& stoppable) {
            save(m_search.emplace(tune(withSettingsPinned(m_job, m_settings), m_target, m_options, stoppable)));
        });
    }

    void save(const Search& search)
    {
        warnAll(search.notes);
        for (const std::string& file : search.results.empty() ? std::vector<std::string>() : m_exports)
            at("--export", [&] { saveSearch(file, search); });
        if (!search.outcome.ok())
            throw Error(search.outcome);
        if (m_outputFile.empty())
            return;
        Workspace workspace = *m_job.workspace;
        if (const VariantResult& best = *bestOf(search); !isUntunedAsGood(search))
            applyVariant(workspace, search.axes, search.launch, best.values);
        saveWorkspace(m_outputFile, relocated(std::move(workspace), m_job.files.folder, folderOf(m_outputFile)));
    }

    void addToReport(ReportContents& contents) const override { contents.search = m_search; }

    void printText() const override
    {
        if (!m_search)
            return;
        printGuess();
        printSearch(*m_search);
        if (succeeded())
            printWritten(m_outputFile);
    }

    void addJson(Json& object) const override
    {
        const Search search = m_search.value_or(Search());
        const auto variant = [&](const VariantResult* result) {
            return result ? variantToJson(search.axes, *result) : Json();
        };
        object["best"] = variant(bestOf(search));
        object["untuned"] = variant(search.untuned ? &*search.untuned : nullptr);
        object["results"] = listOf(search.results, [&](const VariantResult& result) { return variant(&result); });
        if (search.axes.empty())
            return;
        object["effects"] = listOf(effectsOf(search), [&](const ParamEffect& effect) {
            return Json{{"param", search.axes[effect.axis].name}, {"spread", effect.spread}};
        });
        object["summary"] = describeWinner(search);
        object["verification"] = search.verification;
        object["strategy"] = strategyNames.at(static_cast<std::size_t>(search.strategy));
        object["space"] = {{"combinations", search.size.combinations},
                           {"variants", search.size.variants},
                           {"exact", search.size.isExact}};
        object["builds"] = search.builds;
        object["workers"] = search.workers;
        object["seconds"] = search.seconds;
    }

    SearchOptions m_options;
    std::string m_strategy, m_step, m_outputFile;
    bool m_tunesLocal = false;
    std::vector<std::string> m_exports;

    std::optional<Search> m_search;
};

} // namespace

std::unique_ptr<Command> makeTune()
{
    return std::make_unique<TuneCommand>();
}

} // namespace kiln::cli

#include "app/cli/tuning_commands.h"

#include "app/cli/flag_values.h"
#include "core/formats/tuning_export.h"
#include "core/formats/workspace_file.h"
#include "core/model/text.h"
#include "core/model/tuning_digest.h"
#include "core/model/workspace_text.h"
#include "core/os/interruption.h"
#include "core/tools/tuning/space_spec.h"
#include "core/tools/tuning/sweep.h"
#include "core/tools/tuning/tuner.h"
#include "core/tools/tuning/variants.h"

namespace kiln::cli {
namespace {

/// A tuned param that --set names keeps that one value.
Job withSettingsPinned(Job job, const Options& options)
{
    Workspace workspace = *job.workspace;
    for (const std::string& setting : options.settings) {
        const auto [name, value] = splitSetting("--set", setting, "NAME=VALUE");
        if (Field* tuned = workspace.tune ? findNamed(workspace.tune->space, name) : nullptr)
            tuned->value = {value};
    }
    job.workspace = std::make_shared<Workspace>(std::move(workspace));
    return job;
}

SweepRequest::Setting settingOf(const std::string& text, const Workspace& workspace)
{
    SweepRequest::Setting setting;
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

} // namespace

void tuneCommand(const Options& options, const Job& job, const Target& target, Control control, Answer& answer)
{
    SearchOptions wishes{.seed = options.seed,
                         .budget = options.budget,
                         .seconds = options.seconds,
                         .workers = options.workers,
                         .restarts = options.restarts};
    if (!options.strategy.empty())
        wishes.strategy =
            static_cast<Strategy>(std::ranges::find(strategyNames, options.strategy) - strategyNames.begin());
    if (options.tunesLocal || !options.step.empty())
        wishes.launch = launchNamed(options.step, *job.workspace);

    const os::Interruption interruption;
    control.stop = interruption.token();
    const Search& search = answer.search.emplace(tune(withSettingsPinned(job, options), target, wishes, control));
    for (const std::string& note : search.notes)
        answer.warnings.push_back({.severity = Severity::Warning, .message = note});
    for (const std::string& file : search.results.empty() ? std::vector<std::string>() : options.exports)
        at("--export", [&] { saveSearch(file, search); });
    if (!search.outcome.ok())
        throw Error(search.outcome);
    if (options.output.empty())
        return;
    Workspace workspace = *job.workspace;
    if (const VariantResult& best = *bestOf(search); !isUntunedAsGood(search))
        applyVariant(workspace, search.axes, search.launch, best.values);
    saveWorkspace(options.output, relocated(std::move(workspace), job.files.folder, folderOf(options.output)));
}

void sweepCommand(const Options& options, const Job& job, const Target& target, Control control, Answer& answer)
{
    const auto over = splitSetting("--over", options.over, "NAME=VALUES");
    SweepRequest request{over.first, parseValue(over.second), {target}};
    at("--over", [&] { axisOf(*job.workspace, request.param, request.values); });
    for (std::size_t i = 1; i < options.devices.size(); ++i)
        request.targets.push_back(chooseTarget(answer.drivers, options.devices[i]));
    for (const std::string& text : options.variants)
        request.variants.push_back(settingOf(text, *job.workspace));

    const os::Interruption interruption;
    control.stop = interruption.token();
    const Sweep& result = answer.sweep.emplace(sweep(job, request, control));
    for (const std::string& note : result.notes)
        answer.warnings.push_back({.severity = Severity::Warning, .message = note});
    for (const std::string& file : result.lines.empty() ? std::vector<std::string>() : options.exports)
        at("--export", [&] { saveSweep(file, result); });
    if (!result.outcome.ok())
        throw Error(result.outcome);
}

} // namespace kiln::cli

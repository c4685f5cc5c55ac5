#include "core/session/tuning_controller.h"

#include "core/model/text.h"
#include "core/tools/tuning/variants.h"

#include <utility>

namespace kiln {
namespace {

// The window's other work may have no limit, since Stop is at hand. A search must get past a variant that hangs.
Control withTimeLimit(Control control)
{
    if (control.timeout.count() == 0)
        control.timeout = ipc::Seconds(60);
    return control;
}

} // namespace

TuningController::TuningController(Document& document, RunController& runs)
    : m_document(document)
    , m_runs(runs)
{
    connect(&runs, &RunController::started, this, &TuningController::abandon);
    connect(&runs, &RunController::finished, this, &TuningController::abandon);
    connect(&document, &Document::opened, this, [this] {
        abandon();
        m_search.reset();
        m_sweep.reset();
        emit searchReset();
        emit sweepChanged();
    });
}

bool TuningController::isSearchOutdated() const
{
    const Job now = m_document.snapshot();
    const auto isEdited = [&](const auto& file) {
        const auto old = m_searched.files.edited.find(file.first);
        return old != m_searched.files.edited.end() && *old->second != *file.second;
    };
    return m_search
        && (std::ranges::any_of(now.files.edited, isEdited)
            || (!now.isBare && *now.workspace != *m_searched.workspace && !contains(m_applied, *now.workspace)));
}

void TuningController::abandon()
{
    const Report* report = m_runs.isBusy() ? nullptr : m_runs.report();
    const Work work = std::exchange(m_work, Work::None);
    if (work == Work::Search) {
        m_search->outcome = report
                              ? report->outcome
                              : Outcome{Status::Stopped, "Other work took the device. Tuning again goes on from here."};
        emit searchReset();
    } else if (work == Work::Sweep) {
        m_sweep->outcome = report ? report->outcome : Outcome{Status::Stopped, "Other work took the device."};
        emit sweepChanged();
    }
}

void TuningController::startSearch(const SearchOptions& options)
{
    if (!m_document.isOpen())
        return;
    const auto onSearch = [this](const Search& search) {
        m_search = search;
        emit searchReset();
    };
    const auto onResult = [this](const VariantResult& result) {
        m_search->results.push_back(result);
        m_search->seconds = result.atSeconds;
        emit resultAdded();
    };
    const auto work = [=](const WorkContext& context) {
        const SearchWatcher watcher{context.task.onUiThread(onSearch), context.task.onUiThread(onResult)};
        return tune(context.job, context.target, options, withTimeLimit(context.control), watcher);
    };
    m_runs.setAutoRun(false); // Otherwise each edit would end the search.
    m_runs.startTool(work, [this, onSearch](const Search& search) {
        m_work = Work::None;
        onSearch(search);
        m_runs.conclude(search.outcome);
    });
    m_work = Work::Search;
    m_search.emplace();
    m_searched = m_document.snapshot();
    m_applied.clear();
    if (!m_runs.isBusy()) // there is no device
        abandon();
    emit searchReset();
}

void TuningController::startSweep(SweepRequest request)
{
    if (!m_document.isOpen())
        return;
    const auto onPoint = [this](const Sweep& sweep) {
        m_sweep = sweep;
        emit sweepChanged();
    };
    const auto work = [onPoint, given = std::move(request)](const WorkContext& context) {
        SweepRequest whole = given;
        if (whole.targets.empty())
            whole.targets = {context.target};
        return sweep(context.job, whole, withTimeLimit(context.control), context.task.onUiThread(onPoint));
    };
    m_runs.setAutoRun(false);
    m_runs.startTool(work, [this, onPoint](const Sweep& result) {
        m_work = Work::None;
        onPoint(result);
        m_runs.conclude(result.outcome);
    });
    m_work = Work::Sweep;
    m_sweep.emplace();
    m_sweptRevision = m_document.revision();
    if (!m_runs.isBusy())
        abandon();
    emit sweepChanged();
}

SweepRequest::Setting TuningController::settingOf(const VariantResult& variant) const
{
    const Search& search = m_search.value();
    const std::vector<LaunchEntry> launches = launchesOf(m_document.workspace());
    const auto fits = [&](const TuneAxis& axis) {
        return axis.dimension.value_or(0) < launches[*search.launch].launch->global.size();
    };
    if (search.launch
        && (*search.launch >= launches.size() || launches[*search.launch].launch->kernel != search.kernel
            || !std::ranges::all_of(search.axes, fits)))
        refuse("The launch of {} has changed since it was tuned. Tune it again.", search.kernel);
    return {search.axes, search.launch, variant.values};
}

void TuningController::apply(const VariantResult& variant)
{
    const SweepRequest::Setting setting = settingOf(variant);
    const bool wasOutdated = isSearchOutdated();
    m_document.edit(tr("Apply a Variant"), [&](Workspace& workspace) {
        applyVariant(workspace, setting.axes, setting.launch, setting.values);
    });
    if (!wasOutdated)
        m_applied.push_back(m_document.workspace());
}

} // namespace kiln

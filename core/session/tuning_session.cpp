#include "core/session/tuning_session.h"

#include "core/model/text.h"
#include "core/session/session.h"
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

Tuning::Tuning(Session& session)
    : m_session(session)
{
    connect(&session, &Session::started, this, &Tuning::abandon);
    connect(&session, &Session::finished, this, &Tuning::abandon);
    connect(&session.document(), &Document::opened, this, [this] {
        abandon();
        m_search.reset();
        m_sweep.reset();
        emit searchReset();
        emit sweepChanged();
    });
}

bool Tuning::isSearchOutdated() const
{
    const Job now = m_session.document().snapshot();
    const auto isEdited = [&](const auto& file) {
        const auto old = m_searched.files.edited.find(file.first);
        return old != m_searched.files.edited.end() && *old->second != *file.second;
    };
    return m_search
        && (std::ranges::any_of(now.files.edited, isEdited)
            || (!now.isBare && *now.workspace != *m_searched.workspace && !contains(m_applied, *now.workspace)));
}

void Tuning::deliver(std::uint64_t number, std::function<void()> action)
{
    QMetaObject::invokeMethod(this, [this, number, action = std::move(action)] {
        if (number == m_number && m_work != Work::None)
            action();
    });
}

void Tuning::abandon()
{
    const Report* report = m_session.isBusy() ? nullptr : m_session.report();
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

void Tuning::startSearch(const SearchOptions& options)
{
    if (!m_session.document().isOpen())
        return;
    const std::uint64_t number = ++m_number;
    const SearchWatcher watcher{[this, number](const Search& search) {
                                    deliver(number, [this, search] {
                                        m_search = search;
                                        emit searchReset();
                                    });
                                },
                                [this, number](const VariantResult& result) {
                                    deliver(number, [this, result] {
                                        m_search->results.push_back(result);
                                        m_search->seconds = result.atSeconds;
                                        emit resultAdded();
                                    });
                                }};
    m_session.setLive(false); // or each edit would end the search
    m_session.startTool([=, this](Pipeline&, const Control& control, const ToolContext& now) {
        return [this, search = tune(now.job, now.target, options, withTimeLimit(control), watcher)] {
            m_work = Work::None;
            m_search = search;
            emit searchReset();
            return search.outcome;
        };
    });
    m_work = Work::Search;
    m_search.emplace();
    m_searched = m_session.document().snapshot();
    m_applied.clear();
    if (!m_session.isBusy()) // there is no device
        abandon();
    emit searchReset();
}

void Tuning::startSweep(SweepRequest request)
{
    if (!m_session.document().isOpen())
        return;
    const auto onPoint = [this, number = ++m_number](const Sweep& sweep) {
        deliver(number, [this, sweep] {
            m_sweep = sweep;
            emit sweepChanged();
        });
    };
    m_session.setLive(false);
    m_session.startTool([=, this](Pipeline&, const Control& control, const ToolContext& now) mutable {
        if (request.targets.empty())
            request.targets = {now.target};
        return [this, result = sweep(now.job, request, withTimeLimit(control), onPoint)] {
            m_work = Work::None;
            m_sweep = result;
            emit sweepChanged();
            return result.outcome;
        };
    });
    m_work = Work::Sweep;
    m_sweep.emplace();
    if (!m_session.isBusy())
        abandon();
    emit sweepChanged();
}

SweepRequest::Setting Tuning::settingOf(const VariantResult& variant) const
{
    const Search& search = m_search.value();
    const std::vector<LaunchEntry> launches = launchesOf(m_session.document().workspace());
    const auto fits = [&](const TuneAxis& axis) {
        return axis.dimension.value_or(0) < launches[*search.launch].launch->global.size();
    };
    if (search.launch
        && (*search.launch >= launches.size() || launches[*search.launch].launch->kernel != search.kernel
            || !std::ranges::all_of(search.axes, fits)))
        refuse("The launch of {} has changed since it was tuned. Tune it again.", search.kernel);
    return {search.axes, search.launch, variant.values};
}

void Tuning::apply(const VariantResult& variant)
{
    const SweepRequest::Setting setting = settingOf(variant);
    const bool wasOutdated = isSearchOutdated();
    m_session.document().edit(tr("Apply a Variant"), [&](Workspace& workspace) {
        applyVariant(workspace, setting.axes, setting.launch, setting.values);
    });
    if (!wasOutdated)
        m_applied.push_back(m_session.document().workspace());
}

} // namespace kiln

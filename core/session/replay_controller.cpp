#include "core/session/replay_controller.h"

#include "core/model/text.h"
#include "core/pipeline/computed_data.h"

namespace kiln {
namespace {

/// Play takes at most this many frames, and leaves the viewers this long to draw each.
constexpr std::uint64_t mostFrames = 250;
constexpr std::chrono::milliseconds framePause{40};

} // namespace

ReplayController::ReplayController(Document& document, RunController& runs)
    : m_runs(runs)
{
    connect(&runs, &RunController::lastRunChanged, this, &ReplayController::takeRun);
    connect(&runs, &RunController::started, this, &ReplayController::dropReplay);
    connect(&runs, &RunController::busyChanged, this, &ReplayController::changed);
    connect(&document, &Document::revised, this, &ReplayController::changed);
    connect(&document, &Document::opened, this, [this] {
        m_probes.clear();
        emit probesChanged();
    });
    connect(&m_nextFrame, &QTimer::timeout, this, [this] {
        if (m_isPlaying)
            seek(position() + (m_length + mostFrames - 1) / mostFrames);
    });
}

bool ReplayController::canTravel() const
{
    const FinishedRun* run = m_runs.lastRun().get();
    return run && run->plan && run->caption.empty() && run->result.overruns.empty()
        && (m_replay || !m_runs.isLastRunEarlier());
}

void ReplayController::dropReplay()
{
    m_task.cancel();
    m_replay.reset();
    m_isPlaying = m_isDue = false;
    emit changed();
}

void ReplayController::takeRun()
{
    const std::shared_ptr<const FinishedRun>& run = m_runs.lastRun();
    const bool staysEarlier = m_runs.isAutoRun() && m_position < m_length;
    m_position = staysEarlier ? m_position : UINT64_MAX;
    m_length = run && run->plan && run->caption.empty() ? countCommands(run->plan->steps) : 0;
    m_moment = "At the end";
    m_series.reset();
    m_outcomes.clear();
    m_problem = {};
    dropReplay();
    // The viewers go straight from the old values to the new. The report that makes the run current comes next.
    if (m_length > 0 && (staysEarlier || !m_probes.empty()) && !m_runs.isLastRunOutdated()
        && run->result.overruns.empty())
        refresh();
    else
        m_runs.setShownRun(run);
}

void ReplayController::seek(std::uint64_t position)
{
    if (!canTravel() || m_runs.isBusy() || (!m_replay && std::min(position, m_length) == this->position()))
        return;
    m_position = position;
    refresh();
}

void ReplayController::showEnd()
{
    if (position() == m_length)
        return;
    m_position = UINT64_MAX;
    takeRun();
}

void ReplayController::showAfter(const StepInstance& instance)
{
    if (!canTravel() || m_runs.isBusy() || m_length < 2)
        return;
    m_wantedStep = instance;
    refresh();
}

void ReplayController::setPlaying(bool isOn)
{
    m_isPlaying = isOn && canTravel() && !m_runs.isBusy();
    if (m_isPlaying)
        seek(position() < m_length ? position() + 1 : 0);
    emit changed();
}

void ReplayController::plot(const SeriesRequest& request)
{
    if (!canTravel() || m_runs.isBusy())
        return;
    m_wantedSeries = request;
    refresh();
}

void ReplayController::closePlot()
{
    m_series.reset();
    emit changed();
}

const ProbeOutcome* ReplayController::outcomeOf(const std::string& name) const
{
    const auto found = m_outcomes.find(name);
    return found == m_outcomes.end() ? nullptr : &found->second;
}

std::string ReplayController::addProbe(SourceExpression expression)
{
    if (const auto known = std::ranges::find(m_probes, expression, &Probe::expression); known != m_probes.end())
        return known->name;
    std::string name = "probe: " + expression.text;
    for (int number = 2; findNamed(m_probes, name); ++number)
        name = fmt::format("probe {}: {}", number, expression.text);
    m_probes.push_back({std::move(expression), {}, name});
    emit probesChanged();
    evaluateProbes();
    return name;
}

void ReplayController::removeProbe(const std::string& name)
{
    std::erase_if(m_probes, [&](const Probe& probe) { return probe.name == name; });
    emit probesChanged();
    if (m_replay && !m_runs.isLastRunOutdated())
        refresh();
}

void ReplayController::chooseVisit(const std::string& name, std::optional<std::uint32_t> visit)
{
    if (Probe* probe = findNamed(m_probes, name); probe && std::exchange(probe->visit, visit) != visit)
        evaluateProbes();
}

void ReplayController::moveProbe(const std::string& name, int line)
{
    if (Probe* probe = findNamed(m_probes, name))
        probe->expression.line = line;
}

void ReplayController::evaluateProbes()
{
    if (canTravel() && !m_runs.isLastRunOutdated() && !m_runs.isBusy())
        refresh();
    else
        m_runs.run();
}

ReplayController::Visit ReplayController::perform(std::optional<Replay>& replay, const Wish& wish,
                                                  const WorkContext& context)
{
    if (!replay) {
        Report report{.workspace = context.job.workspace};
        std::optional<PreparedRun> run =
            context.pipeline.prepare(Goal::Run, context.job, &context.target, context.control, report);
        if (!run)
            refuse("The sources have errors.");
        computeData(context.pipeline, context.job, context.target, context.control, report, *run);
        replay.emplace(std::move(*run), std::move(report), context.target, context.control);
    }
    replay->setControl(context.control);
    Visit visit{.position =
                    wish.after ? replay->positionOf(*wish.after) + 1 : std::min(wish.position, replay->length()),
                .length = replay->length()};
    std::vector<ProbeOutcome> outcomes;
    visit.problem = attempt([&] {
        if (wish.series)
            visit.series = followSeries(*replay, *wish.series, visit.position);
        replay->dropProbes();
        outcomes = runProbes(*replay, context.pipeline.instrumenter(), wish.probes, {.position = visit.position}, true);
    });
    if (visit.problem.status != Status::Ok && visit.problem.status != Status::Invalid)
        throw Error(visit.problem);
    visit.result = replay->seek(visit.position);
    for (std::size_t i = 0; i < outcomes.size(); ++i) {
        for (const BufferLayout& layout : outcomes[i].result.buffers)
            visit.result.buffers.push_back({layout});
        visit.outcomes[wish.probes[i].name] = std::move(outcomes[i]);
    }
    visit.moment = visit.position == 0            ? "At the start"
                 : visit.position == visit.length ? "At the end"
                                                  : "After " + describe(replay->instanceAt(visit.position - 1));
    return visit;
}

void ReplayController::refresh()
{
    m_isDue = m_task.isActive();
    if (!m_isDue) {
        m_replay = m_replay ? m_replay : std::make_shared<std::optional<Replay>>();
        // A probe's line is that of the editor, which an earlier run's sources do not have.
        const Wish wish{m_position, std::exchange(m_wantedStep, {}), std::exchange(m_wantedSeries, {}),
                        m_runs.isLastRunOutdated() ? std::vector<Probe>() : m_probes};
        m_task = m_runs.revisit(
            [replay = m_replay, wish](const WorkContext& context) { return perform(*replay, wish, context); },
            [this](Visit visit, const Outcome& outcome) { take(std::move(visit), outcome); });
    }
    emit changed();
}

void ReplayController::take(Visit visit, const Outcome& outcome)
{
    m_task = {};
    m_problem = outcome.ok() ? visit.problem : outcome;
    const FinishedRun& run = *m_runs.lastRun();
    if (!outcome.ok()) {
        m_runs.setShownRun(m_runs.lastRun());
        return dropReplay();
    }
    visit.result.checks = run.result.checks;
    m_length = visit.length;
    m_position = m_isDue ? m_position : visit.position;
    m_moment = std::move(visit.moment);
    m_outcomes = std::move(visit.outcomes);
    if (visit.series)
        m_series = std::move(visit.series);
    m_runs.setShownRun(std::make_shared<FinishedRun>(std::move(visit.result), std::vector<LaunchTime>(), run.target,
                                                     run.revision, run.workspace, run.plan, run.built, run.lastStep));
    m_isPlaying = m_isPlaying && position() < m_length;
    if (m_isPlaying)
        m_nextFrame.start(framePause);
    if (m_isDue)
        refresh();
    emit changed();
}

void ReplayController::stop()
{
    m_isDue = m_isPlaying = false;
    m_task.stop();
}

} // namespace kiln

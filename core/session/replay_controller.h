#pragma once

#include "core/session/run_controller.h"
#include "core/tools/debugging/probes.h"
#include "core/tools/debugging/series.h"

namespace kiln {

/// Decides what the viewers show of the last run: its end or an earlier moment, with the values of the probes.
class ReplayController : public QObject
{
    Q_OBJECT

public:
    ReplayController(Document& document, RunController& runs);

    /// Whether the last run can be visited again, which takes the sources that it had.
    bool canTravel() const;
    /// In commands. The position is the one that was last asked for.
    std::uint64_t length() const { return m_length; }
    std::uint64_t position() const { return std::min(m_position, m_length); }
    /// Says which moment is shown.
    const std::string& moment() const { return m_moment; }
    void seek(std::uint64_t position);
    /// Goes back to the run's own data at once.
    void showEnd();
    void showAfter(const StepInstance& instance);
    bool isPlaying() const { return m_isPlaying; }
    void setPlaying(bool isOn);

    void plot(const SeriesRequest& request);
    const std::optional<TurnSeries>& series() const { return m_series; }
    void closePlot();

    const std::vector<Probe>& probes() const { return m_probes; }
    /// Null until a probe has been evaluated.
    const ProbeOutcome* outcomeOf(const std::string& name) const;
    /// Runs the workspace if need be, and returns the name of the probe's buffer.
    std::string addProbe(SourceExpression expression);
    void removeProbe(const std::string& name);
    void chooseVisit(const std::string& name, std::optional<std::uint32_t> visit);
    /// After an edit has moved its line.
    void moveProbe(const std::string& name, int line);

    bool isBusy() const { return m_task.isActive(); }
    void stop();
    const Outcome& problem() const { return m_problem; }

signals:
    void changed();
    void probesChanged();

private:
    struct Wish
    {
        std::uint64_t position = 0;
        std::optional<StepInstance> after;
        std::optional<SeriesRequest> series;
        std::vector<Probe> probes;
    };
    struct Visit
    {
        RunResult result;
        std::uint64_t position = 0, length = 0;
        std::string moment;
        std::map<std::string, ProbeOutcome> outcomes;
        std::optional<TurnSeries> series;
        Outcome problem;
    };

    static Visit perform(std::optional<Replay>& replay, const Wish& wish, const WorkContext& context);
    void takeRun();
    void dropReplay();
    void evaluateProbes();
    void refresh();
    void take(Visit visit, const Outcome& outcome);

    RunController& m_runs;
    std::shared_ptr<std::optional<Replay>> m_replay; ///< Only the device thread looks inside.
    std::uint64_t m_length = 0, m_position = UINT64_MAX;
    std::string m_moment;
    std::optional<StepInstance> m_wantedStep;
    std::optional<SeriesRequest> m_wantedSeries;
    std::optional<TurnSeries> m_series;
    std::vector<Probe> m_probes;
    std::map<std::string, ProbeOutcome> m_outcomes;
    Outcome m_problem;
    bool m_isPlaying = false, m_isDue = false;
    Delay m_nextFrame;
    Task m_task;
};

} // namespace kiln

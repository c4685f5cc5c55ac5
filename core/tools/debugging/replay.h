#pragma once

#include "core/pipeline/stepped_run.h"
#include "core/tools/checking/preparation.h"

namespace kiln {

/// The global id of a launch's work-item, by its number in TraceRequest. `values` come from Replay::valuesAt().
Shape idOfItem(std::uint64_t number, const LaunchValues& values);

/// A run that can go to any of its moments, and there run an instrumented copy in place of a launch. A position is the
/// number of commands that have run, and so also names the next one. Calls block, and throw an Error.
class Replay
{
public:
    struct Copy
    {
        InstrumenterOptions options;
        ReplayedLaunch launch;
        TraceLayout layout;
    };

    /// `run` and `report` come from planFor(), and `target` has built the report's programs.
    Replay(PreparedRun run, Report report, const Target& target, const Control& control);
    /// For the calls from now on.
    void setControl(const Control& control) { m_steps.setControl(control); }

    const Plan& plan() const { return m_run.plan; }
    const Report& report() const { return m_report; }
    std::uint64_t length() const { return m_commands.size(); }
    std::uint32_t labelAt(std::uint64_t position) const { return m_commands[position].first; }
    /// Null for another command, and for a launch with no work-items.
    const LaunchPlan* launchAt(std::uint64_t position) const;
    LaunchValues valuesAt(std::uint64_t position) const;
    StepInstance instanceAt(std::uint64_t position) const;
    /// Finds a command by its loops' counters if the instance has any, and otherwise by its turn.
    std::uint64_t positionOf(const StepInstance& instance) const;

    RunResult seek(std::uint64_t position) { return m_steps.seek(position, std::exchange(m_dropsProbes, false)); }
    /// Frees the buffers of the probes so far.
    void dropProbes() { m_dropsProbes = true; }
    /// Valid after seek().
    RunData data() const { return m_steps.data(); }

    bool hasSource(const std::string& program) const;
    /// The result is valid until the program's next copy, which is built only if it differs.
    const Copy& copyOf(Instrumenter& instrumenter, const std::string& program, Instrumentation instrumentation,
                       std::vector<SourceExpression> expressions);
    /// Without `keepsStart`, going back to the position may take long.
    TraceRecord trace(const Copy& copy, std::uint64_t position, bool keepsStart, TraceRequest request);
    ProbeResult probe(const Copy& copy, std::uint64_t position, bool keepsStart, ProbeRequest request);

private:
    std::vector<Number> countersAt(std::uint64_t position) const;

    const PreparedRun m_run;
    Report m_report;
    SteppedRun m_steps;
    std::vector<std::pair<std::uint32_t, std::uint32_t>> m_commands; ///< labels and turns
    std::optional<DefaultLocalSizes> m_localSizes;
    std::map<std::string, Copy> m_copies;
    bool m_dropsProbes = false; ///< with the next request
};

} // namespace kiln

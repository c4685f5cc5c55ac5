#pragma once

#include "core/model/debugging.h"
#include "core/session/check_controller.h"

#include <set>

namespace kiln {

class DebugRun;

/// The window's breakpoints and watches, and the run that is being stepped through. That has a thread and a worker of
/// its own, so other work goes on beside it.
class DebugController : public QObject
{
    Q_OBJECT

public:
    enum class Phase { Idle, Running, Stopped };

    DebugController(Document& document, DeviceList& devices, RunController& runs);

    /// From a launch's turn. It runs to a breakpoint if there is any, and otherwise stops at the first line.
    void start(const StepInstance& from);
    /// In the finding's work-item, at its fault or its line.
    void start(const Finding& finding, const Site& site, const CheckController::CheckOptions& options);
    /// At the store that an element of the shown run holds.
    void startAtWriter(ShownElement element);
    /// At `stop`, from a launch's turn on. With no item, in any work-item.
    void start(const StepInstance& from, Shape item, const Breakpoint& stop);
    /// Only while stopped.
    void perform(DebugCommand::Action action);
    void end();

    Phase phase() const { return m_phase; }
    /// Of the last stop.
    const DebugState& state() const { return m_state; }
    /// How often it has stopped.
    std::uint64_t stops() const { return m_stops; }
    /// The element whose store it stands at, with Reason::Store.
    const ShownElement& element() const { return m_element; }
    /// What is going on while it runs; otherwise why it ended, or why the last request was refused.
    const Outcome& notice() const { return m_notice; }
    bool isOutdated() const;
    /// Where a line of the source that runs is in the editor now; 0 if it was edited.
    int presentLine(const std::string& file, int line) const;

    const std::set<Breakpoint>& breakpoints() const { return m_breakpoints; }
    void setBreakpoints(const std::string& file, const std::map<int, std::string>& conditionsByLine);
    void clearBreakpoints();

    /// The item, the watches, the frame and the window.
    const DebugCommand& wishes() const { return m_wishes; }
    /// Empty for any. While stopped, it goes there.
    void chooseItem(Shape item);
    void setWatches(std::vector<std::string> watches);
    void chooseFrame(std::uint32_t frame);
    void chooseWindow(MemoryWindow window);

signals:
    void changed();
    void began();
    /// It stands at another line or in another frame.
    void moved();
    void breakpointsChanged();

private:
    void begin(DebugCommand first, const std::map<std::string, std::string>& params = {});
    /// From the source that runs to the editor's, or back.
    int movedLine(const std::string& file, int line, bool isBack) const;
    DebugCommand commandFor(DebugCommand::Action action) const;
    void send(const DebugCommand& command);
    void take(const DebugCommand& command, const Outcome& outcome, DebugState state);
    void finish(Outcome notice);

    Document& m_document;
    DeviceList& m_devices;
    RunController& m_runs;
    std::set<Breakpoint> m_breakpoints;
    DebugCommand m_wishes{.item = {0}};
    Phase m_phase = Phase::Idle;
    DebugState m_state;
    ShownElement m_element;
    Outcome m_notice;
    std::uint64_t m_revision = 0, m_stops = 0;
    Instrumenter m_instrumenter; ///< only for the runner's thread
    std::shared_ptr<DebugRun> m_run;
    std::vector<std::shared_ptr<const BuiltProgram>> m_built; ///< the sources that it runs
    TaskRunner m_runner;
    Task m_task;
};

} // namespace kiln

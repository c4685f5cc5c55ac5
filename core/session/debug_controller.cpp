#include "core/session/debug_controller.h"

#include "core/tools/debugging/debug_run.h"

namespace kiln {

DebugController::DebugController(Document& document, DeviceList& devices, RunController& runs)
    : m_document(document)
    , m_devices(devices)
    , m_runs(runs)
{
    connect(&document, &Document::opened, this, [this] {
        m_wishes = {.item = {0}};
        finish({});
        clearBreakpoints();
    });
    connect(&document, &Document::revised, this, &DebugController::changed);
    // Until there is a run, the work is on the device thread, where other work may replace it.
    for (const auto signal : {&RunController::started, &RunController::finished})
        connect(&runs, signal, this, [this] {
            if (m_phase == Phase::Running && !m_run)
                finish({});
        });
}

bool DebugController::isOutdated() const
{
    return m_phase != Phase::Idle && m_revision != m_document.revision();
}

int DebugController::presentLine(const std::string& file, int line) const
{
    return movedLine(file, line, false);
}

int DebugController::movedLine(const std::string& file, int line, bool isBack) const
{
    if (!isOutdated())
        return line;
    const auto edited = m_document.snapshot().files.edited;
    const auto now = edited.find(file);
    const SourceFile* then = nullptr;
    for (const auto& program : m_built) {
        for (const BuildUnit& unit : program->units)
            then = then ? then : unit.source.file(file);
    }
    if (!then || now == edited.end() || then->text == *now->second)
        return line;
    return isBack ? lineAfterEdit(*now->second, then->text, line) : lineAfterEdit(then->text, *now->second, line);
}

DebugCommand DebugController::commandFor(DebugCommand::Action action) const
{
    DebugCommand command = m_wishes;
    command.action = action;
    for (const auto& [file, line, condition] : m_breakpoints) {
        if (const int running = movedLine(file, line, true); running > 0)
            command.breakpoints.push_back({file, running, condition});
    }
    return command;
}

void DebugController::start(const StepInstance& from)
{
    finish({});
    DebugCommand first =
        commandFor(m_breakpoints.empty() ? DebugCommand::Action::Enter : DebugCommand::Action::Continue);
    first.from = from;
    begin(std::move(first));
}

void DebugController::start(const Finding& finding, const Site& site, const CheckController::CheckOptions& options)
{
    finish({});
    m_wishes.item = site.item;
    const bool stopsItself = finding.kind == FindingKind::OutOfBounds || finding.kind == FindingKind::Misaligned;
    const bool missesLine =
        site.line == 0 || (finding.kind == FindingKind::BarrierDivergence && finding.sites.size() == 1);
    DebugCommand first =
        commandFor(missesLine && !stopsItself ? DebugCommand::Action::Enter : DebugCommand::Action::Continue);
    if (!stopsItself && !missesLine)
        first.breakpoints.push_back({site.file, site.line});
    first.from = finding.instance.value_or(StepInstance());
    begin(std::move(first), options.params);
}

void DebugController::start(const StepInstance& from, Shape item, const Breakpoint& stop)
{
    finish({});
    DebugCommand first = commandFor(DebugCommand::Action::Continue);
    first.item = std::move(item);
    first.breakpoints = {stop};
    first.from = from;
    m_wishes.item = first.item.empty() ? Shape{0} : first.item; // It follows the one that is found.
    begin(std::move(first));
}

void DebugController::startAtWriter(ShownElement element)
{
    finish({});
    DebugCommand first = commandFor(DebugCommand::Action::FindWriter);
    first.element = m_element = std::move(element);
    m_wishes.item = {0};
    begin(std::move(first));
}

void DebugController::begin(DebugCommand first, const std::map<std::string, std::string>& params)
{
    first.frame = m_wishes.frame = 0;
    struct Prepared
    {
        std::shared_ptr<DebugRun> run;
        std::vector<std::shared_ptr<const BuiltProgram>> built;
        std::uint64_t revision = 0;
        Bytes shownValue;
    };
    const std::shared_ptr<const FinishedRun> shown =
        first.action == DebugCommand::Action::FindWriter ? m_runs.shownRun() : nullptr;
    const auto work = [params, shown, instrumenter = &m_instrumenter,
                       element = first.element](const WorkContext& context) {
        Bytes value;
        Job job = withParams(context.job, params);
        if (shown && shown->revision == context.revision) // If its data are gone, there is nothing to compare with.
            attempt([&] {
                value = RunData(shown->target.driver, shown->result.id).read(element.buffer, element.index, 1);
            });
        if (shown)
            job.lastStep = shown->lastStep;
        Report report;
        PreparedRun planned = planFor(Goal::Validate, context.pipeline, job, context.target, context.control, report);
        const Target own = cloneTarget(context.target, report, context.control);
        return Prepared{std::make_shared<DebugRun>(std::move(planned), report, own, context.control, *instrumenter),
                        report.built, context.revision, std::move(value)};
    };
    m_runs.startTool(work, [this, first](const Prepared& prepared, const Outcome& outcome) {
        if (m_phase == Phase::Running && outcome.ok()) {
            m_run = prepared.run;
            m_built = prepared.built;
            m_revision = prepared.revision;
            DebugCommand command = first;
            command.element.value = prepared.shownValue;
            send(command);
        } else {
            finish(outcome);
        }
        m_runs.conclude(outcome);
    });
    m_revision = m_document.revision();
    m_phase = m_runs.isBusy() ? Phase::Running : Phase::Idle;
    m_notice = {Status::Ok, m_runs.isBusy() ? "Building" : m_devices.advice()};
    emit changed();
    emit began();
}

void DebugController::perform(DebugCommand::Action action)
{
    if (m_phase != Phase::Stopped)
        return;
    if (action != DebugCommand::Action::Look) {
        m_wishes.frame = 0;
        m_phase = Phase::Running;
        m_notice = {Status::Ok, "Running"};
        emit changed();
    }
    send(commandFor(action));
}

void DebugController::send(const DebugCommand& command)
{
    const auto onActivity = [this](const std::string& activity) {
        if (m_phase != Phase::Running)
            return;
        m_notice = {Status::Ok, activity};
        emit changed();
    };
    const auto onOutput = [this](const ipc::Output& output) {
        emit m_runs.printed(QByteArray::fromStdString(output.text));
    };
    const auto work = [=, run = m_run](const TaskContext& task) {
        return run->perform(command, {task.stop(), {}, task.onUiThread(onActivity), task.onUiThread(onOutput)});
    };
    const auto done = [this, command](DebugState state, const Outcome& outcome) {
        take(command, outcome, std::move(state));
    };
    m_task = m_runner.run(work, done, TaskRunner::untilItEnds);
}

void DebugController::take(const DebugCommand& command, const Outcome& outcome, DebugState state)
{
    if (!outcome.ok())
        return finish(outcome);
    if (state.reason == DebugState::Reason::Over)
        return finish({Status::Ok, state.note});
    const bool isLook = command.action == DebugCommand::Action::Look;
    m_stops += isLook ? 0 : 1;
    if (state.lacksElements) // Until they come, the old ones keep the view from flickering.
        state.elements = std::move(m_state.elements);
    m_state = std::move(state);
    m_phase = Phase::Stopped;
    m_notice = isLook ? m_notice : Outcome();
    if (!m_wishes.item.empty() && !isLook)
        m_wishes.item = m_state.item;
    emit changed();
    if (!isLook)
        emit moved();
    // The watches and the memory window may have changed while the command ran.
    if (m_state.lacksElements || command.watches != m_wishes.watches || command.window.name != m_wishes.window.name
        || command.window.first != m_wishes.window.first)
        perform(DebugCommand::Action::Look);
}

void DebugController::end()
{
    if (m_phase == Phase::Running && !m_run)
        m_runs.stop();
    finish({});
}

void DebugController::finish(Outcome notice)
{
    m_task.cancel();
    m_runner.endGraceTime();
    m_runner.post([run = std::move(m_run)](const std::stop_token&) {}); // Ending a worker may take a moment.
    m_phase = Phase::Idle;
    m_state = {};
    m_notice = std::move(notice);
    emit changed();
}

void DebugController::setBreakpoints(const std::string& file, const std::map<int, std::string>& conditionsByLine)
{
    std::set<Breakpoint> next = m_breakpoints;
    std::erase_if(next, [&](const Breakpoint& breakpoint) { return breakpoint.file == file; });
    for (const auto& [line, condition] : conditionsByLine)
        next.insert({file, line, condition});
    if (std::exchange(m_breakpoints, next) != next)
        emit breakpointsChanged();
}

void DebugController::clearBreakpoints()
{
    m_breakpoints.clear();
    emit breakpointsChanged();
}

void DebugController::chooseItem(Shape item)
{
    m_notice = m_phase == Phase::Stopped ? attempt([&] { m_run->checkItem(item, m_state.instance); }) : Outcome();
    if (m_notice.ok())
        m_wishes.item = std::move(item);
    emit changed();
    if (m_notice.ok() && !m_wishes.item.empty() && m_wishes.item != m_state.item)
        perform(DebugCommand::Action::Enter);
}

void DebugController::setWatches(std::vector<std::string> watches)
{
    m_wishes.watches = std::move(watches);
    emit changed();
    perform(DebugCommand::Action::Look);
}

void DebugController::chooseFrame(std::uint32_t frame)
{
    m_wishes.frame = frame;
    emit changed();
    emit moved();
    perform(DebugCommand::Action::Look);
}

void DebugController::chooseWindow(MemoryWindow window)
{
    m_wishes.window = std::move(window);
    perform(DebugCommand::Action::Look);
}

} // namespace kiln

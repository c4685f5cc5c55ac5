#include "core/session/debug_session.h"

#include "core/session/session.h"
#include "core/tools/debugging/debug_run.h"

namespace kiln {
namespace {

constexpr const char* debugTopic = "debug";

} // namespace

DebugSession::DebugSession(Session& session)
    : m_session(session)
{
    connect(&session.document(), &Document::opened, this, [this] {
        m_wishes = {.item = {0}};
        finish({});
        clearBreakpoints();
    });
    connect(&session.document(), &Document::revised, this, &DebugSession::changed);
    // Until there is a run, the work is the session's, which other work may replace.
    for (const auto signal : {&Session::started, &Session::finished})
        connect(&session, signal, this, [this] {
            if (m_phase == Phase::Running && !m_run)
                finish({});
        });
}

DebugSession::~DebugSession() = default;

bool DebugSession::isOutdated() const
{
    return m_phase != Phase::Idle && m_revision != m_session.document().revision();
}

int DebugSession::presentLine(const std::string& file, int line) const
{
    return movedLine(file, line, false);
}

int DebugSession::movedLine(const std::string& file, int line, bool isBack) const
{
    if (!isOutdated())
        return line;
    const auto edited = m_session.document().snapshot().files.edited;
    const auto now = edited.find(file);
    const SourceFile* then = nullptr;
    for (const auto& program : m_built) {
        for (const BuildUnit& unit : program->units)
            then = then ? then : unit.source.file(file);
    }
    if (!then || now == edited.end() || then->text == *now->second)
        return line;
    // All edits count as one stretch, from the first difference to the last.
    const std::string_view from = isBack ? *now->second : then->text;
    const std::string_view to = isBack ? then->text : *now->second;
    const auto head = std::ranges::mismatch(from, to).in1 - from.begin();
    const auto tail =
        std::mismatch(from.rbegin(), from.rend() - head, to.rbegin(), to.rend() - head).first - from.rbegin();
    const auto lineAt = [](std::string_view text, std::ptrdiff_t at) {
        return static_cast<int>(std::count(text.begin(), text.begin() + at, '\n')) + 1;
    };
    const int last = lineAt(from, std::ssize(from) - tail);
    return line < lineAt(from, head) ? line : line >= last ? line - last + lineAt(to, std::ssize(to) - tail) : 0;
}

DebugCommand DebugSession::commandFor(DebugCommand::Action action) const
{
    DebugCommand command = m_wishes;
    command.action = action;
    for (const auto& [file, line] : m_breakpoints) {
        if (const int running = movedLine(file, line, true); running > 0)
            command.breakpoints.push_back({file, running});
    }
    return command;
}

void DebugSession::start(const StepInstance& from)
{
    finish({});
    DebugCommand first =
        commandFor(m_breakpoints.empty() ? DebugCommand::Action::Enter : DebugCommand::Action::Continue);
    first.from = from;
    begin(std::move(first), {});
}

void DebugSession::start(const Finding& finding, const Site& site, const FaultSearch::CheckOptions& options)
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
    begin(std::move(first), options);
}

void DebugSession::begin(DebugCommand first, const FaultSearch::CheckOptions& options)
{
    first.frame = m_wishes.frame = 0;
    m_session.startTool([=, this](Pipeline& pipeline, const Control& control, const ToolContext& now) {
        std::shared_ptr<DebugRun> run;
        Report report;
        Outcome outcome = attempt([&] {
            PreparedRun planned =
                planFor(Goal::Validate, pipeline, withParams(now.job, options.params), now.target, control, report);
            run = std::make_shared<DebugRun>(Simulation(std::move(planned), report, now.simulator, control),
                                             report.workspace, options.isPartial);
        });
        return [this, first, run, outcome, built = report.built, revision = now.revision]() mutable {
            if (m_phase == Phase::Running && run) {
                m_run = run;
                m_built = built;
                m_revision = revision;
                send(first);
            } else {
                finish(outcome);
            }
            return outcome;
        };
    });
    m_revision = m_session.document().revision();
    m_phase = m_session.isBusy() ? Phase::Running : Phase::Idle;
    m_notice = {Status::Ok, m_session.isBusy() ? "Building" : m_session.devices().advice()};
    emit changed();
    emit began();
}

void DebugSession::perform(DebugCommand::Action action)
{
    if (m_phase != Phase::Stopped)
        return;
    if (action != DebugCommand::Action::Look) {
        m_wishes.frame = 0;
        m_phase = Phase::Running;
        m_notice = {Status::Ok, "Simulating"};
        emit changed();
    }
    send(commandFor(action));
}

void DebugSession::send(const DebugCommand& command)
{
    m_queue.post(debugTopic, [this, command, run = m_run, request = ++m_requests](const std::stop_token& stop) {
        const auto deliver = [this, request](std::function<void()> action) {
            QMetaObject::invokeMethod(this, [this, request, action = std::move(action)] {
                if (request == m_requests)
                    action();
            });
        };
        const auto onActivity = [&](const std::string& activity) {
            deliver([this, activity] {
                m_notice = {Status::Ok, activity};
                emit changed();
            });
        };
        const auto onOutput = [&](const ipc::Output& output) {
            deliver([this, text = QByteArray::fromStdString(output.text)] { emit m_session.printed(text); });
        };
        DebugState state;
        const Outcome outcome = attempt([&] { state = run->perform(command, {stop, {}, onActivity, onOutput}); });
        deliver([this, command, outcome, state] { take(command, outcome, state); });
    });
}

void DebugSession::take(const DebugCommand& command, const Outcome& outcome, DebugState state)
{
    if (!outcome.ok())
        return finish(outcome);
    if (state.reason == DebugState::Reason::Over || state.reason == DebugState::Reason::Missed)
        return finish({Status::Ok, describeEnd(command, m_state.frames.empty())});
    const bool isLook = command.action == DebugCommand::Action::Look;
    m_stops += isLook ? 0 : 1;
    m_state = std::move(state);
    m_phase = Phase::Stopped;
    m_notice = isLook ? m_notice : Outcome();
    if (!m_wishes.item.empty() && !isLook)
        m_wishes.item = m_state.item;
    emit changed();
    if (!isLook)
        emit moved();
    // They may have changed while it ran.
    if (command.watches != m_wishes.watches || command.window.name != m_wishes.window.name
        || command.window.first != m_wishes.window.first)
        perform(DebugCommand::Action::Look);
}

void DebugSession::end()
{
    if (m_phase == Phase::Running && !m_run)
        m_session.stop();
    finish({});
}

void DebugSession::finish(Outcome notice)
{
    ++m_requests;
    m_queue.stop(debugTopic);
    m_queue.post("", [run = std::move(m_run)](const std::stop_token&) {}); // ending a worker may take a moment
    m_phase = Phase::Idle;
    m_state = {};
    m_notice = std::move(notice);
    emit changed();
}

void DebugSession::setBreakpoints(const std::string& file, const std::set<int>& lines)
{
    std::set<Breakpoint> next = m_breakpoints;
    std::erase_if(next, [&](const Breakpoint& breakpoint) { return breakpoint.file == file; });
    for (const int line : lines)
        next.insert({file, line});
    if (std::exchange(m_breakpoints, next) != next)
        emit breakpointsChanged();
}

void DebugSession::clearBreakpoints()
{
    m_breakpoints.clear();
    emit breakpointsChanged();
}

void DebugSession::chooseItem(Shape item)
{
    m_notice = m_phase == Phase::Stopped ? attempt([&] { m_run->checkItem(item, m_state.instance); }) : Outcome();
    if (m_notice.ok())
        m_wishes.item = std::move(item);
    emit changed();
    if (m_notice.ok() && !m_wishes.item.empty() && m_wishes.item != m_state.item)
        perform(DebugCommand::Action::Enter);
}

void DebugSession::setWatches(std::vector<std::string> watches)
{
    m_wishes.watches = std::move(watches);
    emit changed();
    perform(DebugCommand::Action::Look);
}

void DebugSession::chooseFrame(std::uint32_t frame)
{
    m_wishes.frame = frame;
    emit changed();
    emit moved();
    perform(DebugCommand::Action::Look);
}

void DebugSession::chooseWindow(MemoryWindow window)
{
    m_wishes.window = std::move(window);
    perform(DebugCommand::Action::Look);
}

} // namespace kiln

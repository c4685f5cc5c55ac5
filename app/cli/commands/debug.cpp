#include "app/cli/findings.h"
#include "app/cli/job_command.h"
#include "core/tools/debugging/debug_run.h"

#include <charconv>

namespace kiln::cli {
namespace {

/// A bare line is in the launch's own source.
Breakpoint breakpointOf(const std::string& text, const Report& report, const LaunchPlan& launch)
{
    const std::size_t colon = text.rfind(':');
    const std::string_view digits = std::string_view(text).substr(colon + 1);
    Breakpoint breakpoint{findNamed(findNamed(report.programs, launch.program)->kernels, launch.kernel)->file};
    if (std::from_chars(digits.begin(), digits.end(), breakpoint.line).ptr != digits.end() || breakpoint.line < 1)
        refuse("--break takes LINE or FILE:LINE, not {}.", inQuotes(text));
    if (colon == std::string::npos)
        return breakpoint;
    const std::string name = text.substr(0, colon);
    std::vector<std::string> known;
    for (const std::filesystem::path file : report.files) {
        if (std::error_code missing;
            file.string().ends_with("/" + name) || std::filesystem::equivalent(file, name, missing))
            return {file, breakpoint.line};
        known.push_back(file.filename());
    }
    refuse("--break: There is no source {}. {}", inQuotes(name), suggestion(name, known));
}

void checkLineExists(const Breakpoint& breakpoint, const Report& report)
{
    for (const auto& program : report.built) {
        const ProgramSource source = joinedSource(program->units);
        if (const SourceFile* file = source.file(breakpoint.file);
            file
            && breakpoint.line
                   > std::max(std::ranges::count(file->text, '\n'), std::ranges::count(file->text, '\r')) + 1)
            refuse("--break: {} has no line {}.", file->path, breakpoint.line);
    }
}

void printStop(const DebugState& stop)
{
    const DebugFrame& frame = stop.frames.front();
    printOut("{}:{}: work-item {} {} {}\n", frame.file, frame.line, formatItem(stop.item),
             stop.reason == DebugState::Reason::ItemEnded ? "at the end of" : "in", describe(stop.instance));
    if (!stop.fault.empty())
        printOut("    {}\n", stop.fault);
    for (std::size_t i = 1; i < stop.frames.size(); ++i)
        printOut("    in {}, called from line {} of {}\n", stop.frames[i - 1].function, stop.frames[i].line,
                 stop.frames[i].function);
    for (const auto* values : {&frame.variables, &stop.watches}) {
        for (const DebugValue& value : *values)
            printOut("    {}{} {}\n", value.name, value.isError ? ":" : " =", value.text);
    }
}

Json valueJson(const DebugValue& value)
{
    return {{"name", value.name}, {"type", value.type}, {value.isError ? "error" : "value", value.text}};
}

Json stopJson(const DebugState& stop)
{
    constexpr std::array reasons{"step", "breakpoint", "fault", "end"};
    Json object{{"reason", reasons.at(static_cast<std::size_t>(stop.reason))},
                {"message", stop.fault},
                {"work_item", stop.item}};
    object.update(instanceJson(stop.instance));
    object["frames"] = listOf(stop.frames, [](const DebugFrame& frame) {
        return Json{{"function", frame.function},
                    {"file", frame.file},
                    {"line", frame.line},
                    {"variables", listOf(frame.variables, valueJson)}};
    });
    object["watches"] = listOf(stop.watches, valueJson);
    return object;
}

class DebuggingCommand : public JobCommand
{
    void declare(Flags& flags) override
    {
        declareJob(flags);
        flags.add("--break", "[FILE:]LINE", m_breakpoints, "Stop at a line (default: at each line in turn)");
        flags.add("--watch", "EXPRESSION", m_watches, "Also print this at each stop, such as x[i + 1]");
        flags.add("--item", "ID", m_item, "The global id, as 5 or 5,2, or any (default: the first)");
        flags.add("--step", "STEP", m_step, "The launch to begin at, by its id, kernel or place (default: the first)");
        flags.add("--turn", "N", m_turn, "That launch's turn in its loops, from 0");
        flags.add("--stops", "N", m_mostStops, "End after this many stops (default: 10)",
                  {.range = std::pair(1, 100'000)});
    }

    void run() override
    {
        start(Need::Simulator);
        m_report = {};
        const Control limits = jobControl();
        DebugCommand command{.item = at("--item", [&] { return parseItem(m_item); }), .watches = m_watches};
        PreparedRun planned = planFor(Goal::Validate, m_pipeline, m_job, m_target, limits, m_report);
        command.from = StepInstance{launchNamed(m_step, *m_report.workspace)};
        command.from.turn = m_turn;
        for (const std::string& text : m_breakpoints)
            checkLineExists(command.breakpoints.emplace_back(
                                breakpointOf(text, m_report, planned.plan.launches[command.from.label])),
                            m_report);
        const bool isStepping = command.breakpoints.empty();
        command.action = isStepping ? DebugCommand::Action::Enter : DebugCommand::Action::Continue;

        DebugRun session(Simulation(std::move(planned), m_report, simulator(), limits), m_report.workspace, false);
        m_conclusion = fmt::format("Ended after {}; --stops allows more.", plural(m_mostStops, "stop"));
        while (m_stops.size() < m_mostStops) {
            DebugState state = session.perform(command, limits);
            if (state.reason == DebugState::Reason::Over || state.reason == DebugState::Reason::Missed) {
                m_conclusion = describeEnd(command, m_stops.empty());
                break;
            }
            command.item = command.item.empty() ? Shape() : state.item;
            command.action = isStepping ? DebugCommand::Action::StepIn : DebugCommand::Action::Continue;
            m_stops.push_back(std::move(state));
        }
        if (const auto fault = std::ranges::find(m_stops, DebugState::Reason::Fault, &DebugState::reason);
            fault != m_stops.end())
            throw Error({Status::Failed, fault->fault});
    }

    void printText() const override { std::ranges::for_each(m_stops, printStop); }

    void addJson(Json& object) const override
    {
        object["stops"] = listOf(m_stops, stopJson);
        object["output"] = m_output.text;
    }

    std::vector<std::string> m_breakpoints, m_watches;
    std::string m_item = "0", m_step;
    std::uint32_t m_turn = 0, m_mostStops = 10;

    std::vector<DebugState> m_stops;
};

} // namespace

std::unique_ptr<Command> makeDebug()
{
    return std::make_unique<DebuggingCommand>();
}

} // namespace kiln::cli

#include "app/cli/findings.h"
#include "app/cli/job_command.h"
#include "app/cli/source_lines.h"
#include "core/tools/debugging/debug_run.h"

namespace kiln::cli {
namespace {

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
    constexpr std::array reasons{"step", "breakpoint", "fault", "end", "store"};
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

ShownElement elementNamed(const std::string& text)
{
    const std::size_t bracket = text.find('[');
    if (bracket == std::string::npos || !text.ends_with(']'))
        refuse("Write BUFFER[INDEX], not {}.", inQuotes(text));
    return {text.substr(0, bracket), evaluate(text.substr(bracket + 1, text.size() - bracket - 2), {}).toSize()};
}

class DebuggingCommand : public JobCommand
{
    void declare(Flags& flags) override
    {
        declareJob(flags);
        flags.add("--break", "[FILE:]LINE", m_breakpoints,
                  "Stop at a line, or with \"14 if x < 0\" where that is true (default: at each line in turn)");
        flags.add("--watch", "EXPRESSION", m_watches, "Also print this at each stop, such as x[i + 1]");
        flags.add("--item", "ID", m_item, "The global id, as 5 or 5,2, or any (default: the first)");
        flags.add("--step", "STEP", m_step, "The launch to begin at, by its id, kernel or place (default: the first)");
        flags.add("--turn", "N", m_turn, "That launch's turn in its loops, from 0");
        flags.add("--writer", "BUFFER[INDEX]", m_writer, "Stop only at the store that this element holds at the end");
        flags.add("--stops", "N", m_mostStops, "End after this many stops (default: 10)",
                  {.range = std::pair(1, 100'000)});
    }

    void run() override
    {
        start();
        m_report = {};
        const Control limits = jobControl();
        DebugCommand command{.item = at("--item", [&] { return parseItem(m_item); }), .watches = m_watches};
        PreparedRun planned = planFor(Goal::Validate, m_pipeline, m_job, m_target, limits, m_report);
        command.from = StepInstance{launchNamed(m_step, *m_report.workspace)};
        command.from.turn = m_turn;
        for (const std::string& text : m_breakpoints) {
            const std::size_t condition = std::min(text.find(" if "), text.size());
            command.breakpoints.push_back(
                lineNamed("--break", text.substr(0, condition), m_report, planned.plan.launches[command.from.label]));
            command.breakpoints.back().condition = text.substr(std::min(condition + 4, text.size()));
        }
        const bool isStepping = command.breakpoints.empty();
        command.action = isStepping ? DebugCommand::Action::Enter : DebugCommand::Action::Continue;
        if (!m_writer.empty()) {
            command.action = DebugCommand::Action::FindWriter;
            command.element = at("--writer", [&] { return elementNamed(m_writer); });
        }

        DebugRun session(std::move(planned), m_report, m_target, limits, m_pipeline.instrumenter());
        std::set<std::string> notes;
        m_conclusion = fmt::format("Ended after {}; --stops allows more.", plural(m_mostStops, "stop"));
        while (m_stops.size() < m_mostStops) {
            DebugState state = session.perform(command, limits);
            if (state.reason == DebugState::Reason::Over) {
                m_conclusion = state.note;
                break;
            }
            if (!state.note.empty() && notes.insert(state.note).second)
                warn(state.note);
            command.item = command.item.empty() ? Shape() : state.item;
            command.action = isStepping ? DebugCommand::Action::StepIn : DebugCommand::Action::Continue;
            m_stops.push_back(std::move(state));
            if (!m_writer.empty()) {
                m_conclusion = fmt::format("Work-item {} wrote {} there.", formatItem(m_stops.back().item), m_writer);
                break;
            }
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
    std::string m_item = "0", m_step, m_writer;
    std::uint32_t m_turn = 0, m_mostStops = 10;

    std::vector<DebugState> m_stops;
};

} // namespace

std::unique_ptr<Command> makeDebug()
{
    return std::make_unique<DebuggingCommand>();
}

} // namespace kiln::cli

#include "app/cli/fault_commands.h"

#include "app/cli/device_commands.h"
#include "app/cli/flag_values.h"
#include "core/model/text.h"
#include "core/tools/checking/first_nan.h"
#include "core/tools/debugging/debug_run.h"

#include <charconv>

namespace kiln::cli {
namespace {

std::vector<DriverStatus> localDrivers(const Options& options)
{
    Answer unused;
    attempt([&] { driversFor({.command = options.command}, unused); });
    return unused.drivers;
}

/// The host's, or else this machine's.
std::optional<Target> simulatorFor(const FaultContext& context)
{
    const std::optional<Target> found = findSimulator(context.answer.drivers);
    return found || context.options.host.empty() ? found : findSimulator(localDrivers(context.options));
}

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

void collectStops(const FaultContext& context, Report& report)
{
    const Options& options = context.options;
    DebugCommand command{.item = at("--item", [&] { return parseItem(options.item); }), .watches = options.watches};
    PreparedRun planned =
        planFor(Goal::Validate, context.pipeline, context.job, context.target, context.control, report);
    command.from = StepInstance{launchNamed(options.step, *report.workspace)};
    command.from.turn = options.turn;
    for (const std::string& text : options.breakpoints)
        checkLineExists(
            command.breakpoints.emplace_back(breakpointOf(text, report, planned.plan.launches[command.from.label])),
            report);
    const bool isStepping = command.breakpoints.empty();
    command.action = isStepping ? DebugCommand::Action::Enter : DebugCommand::Action::Continue;

    DebugRun run(Simulation(std::move(planned), report, simulatorFor(context), context.control), report.workspace,
                 false);
    std::vector<DebugState>& stops = context.answer.stops;
    context.answer.conclusion = fmt::format("Ended after {}; --stops allows more.", plural(options.stops, "stop"));
    while (stops.size() < options.stops) {
        DebugState state = run.perform(command, context.control);
        if (state.reason == DebugState::Reason::Over || state.reason == DebugState::Reason::Missed) {
            context.answer.conclusion = describeEnd(command, stops.empty());
            break;
        }
        command.item = command.item.empty() ? Shape() : state.item;
        command.action = isStepping ? DebugCommand::Action::StepIn : DebugCommand::Action::Continue;
        stops.push_back(std::move(state));
    }
    if (const auto fault = std::ranges::find(stops, DebugState::Reason::Fault, &DebugState::reason);
        fault != stops.end())
        throw Error({Status::Failed, fault->fault});
}

} // namespace

Report checkCommand(const FaultContext& context)
{
    CheckReport& check = context.answer.check.emplace(checkOnSimulator(
        context.pipeline, {context.job, context.target, simulatorFor(context), context.options.isPartial},
        context.control, {}));
    check.report.result.reset();
    context.answer.conclusion = check.summary();
    // A script takes exit status 0 for a clean check, unless it has asked for a partial one.
    if (check.report.outcome.ok() && !check.isComplete() && !context.options.isPartial)
        check.report.outcome = {Status::Invalid,
                                fmt::format("The check is incomplete, with no findings so far. {} To accept a check "
                                            "of only a part, pass --partial.",
                                            fmt::join(check.gaps, " "))};
    return check.report;
}

Report findNanCommand(const FaultContext& context)
{
    const NanRequest request{context.job, context.target, simulatorFor(context), context.options.allowsInfinity};
    Report report = findFirstNan(context.pipeline, request, context.control);
    if (!report.outcome.ok())
        return report;
    context.answer.conclusion = request.allClear();
    // The search makes no checks, and its times are of one launch at a time.
    Report ordinary =
        context.pipeline.perform(Goal::Run, context.job, &context.target, {.timeout = context.control.timeout});
    ordinary.diagnostics = report.diagnostics;
    return ordinary;
}

Target comparedTarget(const Options& options, const std::string& selector, Answer& answer)
{
    constexpr std::string_view here = "local/";
    if (answer.drivers.empty())
        driversFor(options, answer);
    if (!selector.starts_with(here))
        return chooseTarget(answer.drivers, selector);
    return chooseTarget(options.host.empty() ? answer.drivers : localDrivers(options), selector.substr(here.size()));
}

Report compareCommand(const FaultContext& context)
{
    const Options& options = context.options;
    ComparisonRequest request{context.job, context.target,
                              comparedTarget(options, options.otherDevice, context.answer)};
    if (options.atol || options.rtol || options.ulp)
        request.tolerance = Tolerance{options.atol.value_or(0), options.rtol.value_or(0), options.ulp.value_or(0)};
    DeviceComparison& comparison =
        context.answer.comparison.emplace(compareOnDevices(context.pipeline, request, context.control));
    comparison.report.result.reset();
    context.answer.conclusion = comparison.summary();
    return comparison.report;
}

Report debugCommand(const FaultContext& context)
{
    Report report;
    report.outcome = attempt([&] { collectStops(context, report); });
    return report;
}

} // namespace kiln::cli

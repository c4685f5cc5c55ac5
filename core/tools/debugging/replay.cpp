#include "core/tools/debugging/replay.h"

#include "core/model/plan_walker.h"
#include "core/model/text.h"
#include "core/pipeline/step_instances.h"

namespace kiln {
namespace {

ReplayedLaunch placed(ReplayedLaunch launch, std::uint64_t position, bool keepsStart)
{
    launch.position = position;
    launch.keepsStart = keepsStart;
    return launch;
}

} // namespace

Shape idOfItem(std::uint64_t number, const LaunchValues& values)
{
    Shape id;
    for (std::size_t d = 0; d < values.global.size(); number /= values.global[d++])
        id.push_back(values.offset[d] + number % values.global[d]);
    return id;
}

Replay::Replay(PreparedRun run, Report report, const Target& target, const Control& control)
    : m_run(std::move(run))
    , m_report(std::move(report))
    , m_steps(m_run, target, {.isGuarded = true}, control)
{
    m_report.target = target; // The report's own worker may be serving another thread.
    for (CommandOrder order(plan()); const std::optional<Command> command = order.next();)
        m_commands.emplace_back(command->step->label, command->turn);
}

std::vector<Number> Replay::countersAt(std::uint64_t position) const
{
    return countersOf(plan(), {.label = labelAt(position), .turn = m_commands[position].second});
}

const LaunchPlan* Replay::launchAt(std::uint64_t position) const
{
    const bool isLaunch = labelAt(position) < plan().launches.size() && !valuesAt(position).isEmpty();
    return isLaunch ? &plan().launches[labelAt(position)] : nullptr;
}

LaunchValues Replay::valuesAt(std::uint64_t position) const
{
    LaunchValues values = evaluateLaunch(plan().launches.at(labelAt(position)), countersAt(position));
    values.offset.resize(values.global.size());
    return values;
}

StepInstance Replay::instanceAt(std::uint64_t position) const
{
    return completed(StepInstance{labelAt(position), m_commands[position].second}, plan(), *m_report.workspace);
}

std::uint64_t Replay::positionOf(const StepInstance& instance) const
{
    const auto isSame = [](const Number& value, const auto& counter) { return value.toSize() == counter.second; };
    std::uint64_t turns = 0;
    for (std::uint64_t position = 0; position < length(); ++position) {
        if (labelAt(position) != instance.label)
            continue;
        ++turns;
        if (instance.counters.empty() ? m_commands[position].second == instance.turn
                                      : std::ranges::equal(countersAt(position), instance.counters, isSame))
            return position;
    }
    if (turns == 0)
        refuse("That launch does not run: it is disabled, or its loop is empty.");
    refuse("That launch has {}, counted from 0.", plural(turns, "turn"));
}

bool Replay::hasSource(const std::string& program) const
{
    return std::ranges::any_of(m_report.built,
                               [&](const auto& built) { return built->name == program && built->hasSource(); });
}

const Replay::Copy& Replay::copyOf(Instrumenter& instrumenter, const std::string& program,
                                   Instrumentation instrumentation, std::vector<SourceExpression> expressions)
{
    InstrumenterOptions options{.instrumentation = instrumentation, .expressions = std::move(expressions)};
    for (const LaunchPlan& launch : plan().launches) {
        if (launch.program == program && !launch.isDisabled() && !findNamed(options.kernels, launch.kernel))
            options.kernels.push_back({launch.kernel});
    }
    if (const auto known = m_copies.find(program); known != m_copies.end() && known->second.options == options)
        return known->second;
    if (!hasSource(program))
        refuse("{} is SPIR-V or a device binary, and this needs its source.", inQuotes(program));
    m_copies.erase(program);
    const Control& control = m_steps.control();
    control.announce("Instrumenting " + program);
    if (!m_localSizes)
        m_localSizes = chooseLocalSizes(plan(), m_report, control);
    const auto original = std::ranges::find(m_report.built, program, &BuiltProgram::name);
    Instrumenter::Built built =
        instrumenter.build(**original, options, m_localSizes->largestGroup, m_steps.target(), control);
    TraceLayout layout = std::exchange(built.program.trace, {});
    return m_copies[program] = {std::move(options),
                                {0, true, built.name, std::move(built.program), m_localSizes->byGlobalSize},
                                std::move(layout)};
}

TraceRecord Replay::trace(const Copy& copy, std::uint64_t position, bool keepsStart, TraceRequest request)
{
    request.mirrorBytes = copy.layout.mirrorBytes;
    request.breaks.resize(copy.layout.sites.size());
    return m_steps.trace(placed(copy.launch, position, keepsStart), std::move(request));
}

ProbeResult Replay::probe(const Copy& copy, std::uint64_t position, bool keepsStart, ProbeRequest request)
{
    if (m_dropsProbes)
        seek(position);
    return m_steps.probe(placed(copy.launch, position, keepsStart), std::move(request));
}

} // namespace kiln

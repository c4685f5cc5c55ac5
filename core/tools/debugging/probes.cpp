#include "core/tools/debugging/probes.h"

#include "core/model/text.h"

namespace kiln {
namespace {

std::uint64_t positionFor(const Replay& replay, const std::string& program, const PlacedExpression& placed,
                          const ProbeMoment& moment)
{
    std::vector<bool> reaches(replay.plan().labels.size());
    for (std::uint32_t number = 0; const LaunchPlan& launch : replay.plan().launches) {
        reaches[number] = launch.program == program && contains(placed.kernels, launch.kernel)
                       && moment.launch.value_or(number) == number;
        ++number;
    }
    std::optional<std::uint64_t> chosen;
    for (std::uint64_t position = 0;
         position < replay.length() && (!chosen || (!moment.turn && position < moment.position)); ++position)
        chosen = reaches[replay.labelAt(position)] ? position : chosen;
    if (!chosen)
        refuse("{} comes to line {}.", moment.launch ? "That launch never" : "No launch", placed.line);
    if (moment.turn)
        chosen = replay.positionOf({replay.labelAt(*chosen), *moment.turn});
    if (!replay.launchAt(*chosen))
        refuse("That launch has no work-items.");
    return *chosen;
}

} // namespace

std::vector<ProbeOutcome> runProbes(Replay& replay, Instrumenter& instrumenter, std::span<const Probe> probes,
                                    const ProbeMoment& moment, bool goesBack)
{
    std::vector<ProbeOutcome> outcomes;
    std::vector<SourceExpression> expressions;
    for (const Probe& probe : probes) {
        outcomes.push_back({{Status::Invalid, fmt::format("No launch comes to line {}.", probe.expression.line)}});
        expressions.push_back(probe.expression);
    }
    for (const auto& program : replay.report().built) {
        const ProgramSource source = program->hasSource() ? joinedSource(program->units) : ProgramSource();
        const bool isLaunched = std::ranges::count(replay.plan().launches, program->name, &LaunchPlan::program) > 0;
        for (std::uint32_t i = 0; i < probes.size() && isLaunched; ++i) {
            ProbeOutcome& own = outcomes[i];
            if (own.outcome.ok() || !source.file(expressions[i].file))
                continue;
            const Replay::Copy& copy = replay.copyOf(instrumenter, program->name, Instrumentation::Probe, expressions);
            const PlacedExpression& placed = copy.layout.expressions[i];
            if (!placed.error.empty())
                own.outcome.message = placed.error;
            if (placed.line == 0)
                continue;
            std::uint64_t position = 0;
            own.outcome = attempt([&] { position = positionFor(replay, program->name, placed, moment); });
            if (!own.outcome.ok())
                continue;
            own = {{},
                   placed.line,
                   placed.type,
                   replay.instanceAt(position),
                   replay.valuesAt(position),
                   replay.probe(copy, position, goesBack || i + 1 < probes.size(),
                                {i, probes[i].visit, probes[i].name, placed.type})};
        }
    }
    return outcomes;
}

std::string describe(const ProbeOutcome& probe)
{
    const ProbeResult& result = probe.result;
    const Scalar scalar = probe.type.components.front().scalar;
    std::string text = fmt::format("{} of {}", formatCount(result.reached), plural(result.items, "work-item"));
    if (!result.min.empty())
        text += result.min == result.max ? ", always " + formatScalar(scalar, result.min.data())
                                         : fmt::format(", from {} to {}", formatScalar(scalar, result.min.data()),
                                                       formatScalar(scalar, result.max.data()));
    if (result.nans > 0)
        text += ", with " + plural(result.nans, "NaN");
    if (result.mostVisits > 1)
        text += fmt::format(". A work-item comes there up to {} times", formatCount(result.mostVisits));
    return text + ".";
}

std::vector<std::string> warningsOf(const ProbeOutcome& probe)
{
    const ProbeResult& result = probe.result;
    std::vector<std::string> warnings;
    if (result.faults > 0)
        warnings.push_back(fmt::format("The expression reads outside its memory in {}, and has no value there.",
                                       plural(result.faults, "visit")));
    if (!result.kernelFault.empty())
        warnings.push_back(result.kernelFault + " That access was left out; Check says more.");
    if (!result.buffers.empty() && result.reached < result.items
        && !isFloating(result.buffers[0].type.components[0].scalar))
        warnings.emplace_back(
            "A work-item with no value shows as 0, since these integers do not fit a double. Its visits are 0.");
    return warnings;
}

} // namespace kiln

#include "core/session/planning/planner.h"

#include "core/model/error.h"
#include "core/model/limits.h"
#include "core/model/overloaded.h"
#include "core/model/text.h"
#include "core/session/planning/buffers.h"
#include "core/session/planning/elements.h"
#include "core/session/planning/launch_limits.h"
#include "core/session/planning/launches.h"

#include <cmath>
#include <numeric>

namespace kiln {
namespace {

std::vector<PlanStep> plan(const std::vector<Step>& steps, const std::string& outer, const Workspace& workspace,
                           const Scope& scope, std::uint32_t& launches)
{
    std::vector<PlanStep> planned;
    for (const Step& step : steps) {
        const std::string place = joinPlace(outer, "steps") + indexPlace(planned.size());
        const Overloaded resolve{
            [&](const LaunchSpec&) { return PlanStep{PlanStep::Launch{launches++}}; },
            [&](const SwapSpec& swap) {
                return at(joinPlace(place, "swap"), [&] {
                    return PlanStep{
                        PlanStep::Swap{bufferIndex(workspace, swap.first), bufferIndex(workspace, swap.second)}};
                });
            },
            [&](const RepeatSpec& repeat) {
                const std::string countPlace = joinPlace(place, "repeat");
                return PlanStep{
                    PlanStep::Repeat{countPlace, at(countPlace, [&] { return Expression::parse(repeat.count, scope); }),
                                     plan(repeat.steps, place, workspace, scope.with({repeat.counter}), launches)}};
            },
        };
        planned.push_back(std::visit(resolve, step.action));
    }
    return planned;
}

double toleranceOf(const Formula& formula, const Scope& scope)
{
    const double value = formula.empty() ? 0 : evaluate(formula, scope).real();
    if (value < 0 || !std::isfinite(value))
        refuse("A tolerance is a finite number from 0 up, not {}.", value);
    return value;
}

/// The type to compare as. Where every expected element gives the same members of its unions, only those count.
Type comparedType(const Init& expect, const Type& type)
{
    const Overloaded given{
        [](const Init::Fill& form) { return std::span(&form.value, 1); },
        [](const Init::Expr& form) { return std::span(&form.formula, 1); },
        [](const Init::Values& form) { return std::span(form.values); },
        [](const auto&) { return std::span<const Value>(); },
    };
    const std::span<const Value> values = std::visit(given, expect.form);
    if (!type.isAggregate() || values.empty())
        return type;
    const Type first = narrowedTo(values.front(), type);
    const auto agrees = [&](const Value& value) { return sameLayout(narrowedTo(value, type), first); };
    return first == type || std::ranges::all_of(values, agrees) ? first : type;
}

/// What a kernel writes to a sub-buffer it writes to the parent, and perhaps to its other parts.
void spreadOutputs(std::vector<BufferPlan>& buffers)
{
    for (const BufferPlan& buffer : buffers) {
        if (buffer.parent && buffer.isOutput)
            buffers[*buffer.parent].isOutput = true;
    }
    for (BufferPlan& buffer : buffers)
        buffer.isOutput = buffer.isOutput || (buffer.parent && buffers[*buffer.parent].isOutput);
}

/// A launch is bound once for all its turns, so what takes a name's place must be of its kind.
void checkSwaps(const std::vector<PlanStep>& steps, const std::string& outer, std::vector<BufferPlan>& buffers)
{
    for (std::size_t i = 0; i < steps.size(); ++i) {
        const std::string place = joinPlace(outer, "steps") + indexPlace(i);
        if (const auto* repeat = std::get_if<PlanStep::Repeat>(&steps[i].action))
            checkSwaps(repeat->steps, place, buffers);
        const auto* swap = std::get_if<PlanStep::Swap>(&steps[i].action);
        if (!swap)
            continue;
        BufferPlan& first = buffers[swap->first];
        BufferPlan& second = buffers[swap->second];
        if (first.layout.image != second.layout.image)
            at(joinPlace(place, "swap"), [&] {
                refuse("{} and {} cannot swap: an image swaps only with one of the same kind and format.",
                       inQuotes(first.layout.name), inQuotes(second.layout.name));
            });
        first.isOutput = second.isOutput = first.isOutput || second.isOutput;
    }
}

/// `layouts` are the buffers as they are named after the last swap.
CheckPlan planCheck(const CheckSpec& spec, const std::vector<BufferLayout>& layouts, const std::string& place,
                    const PlanContext& context, PreparedRun& run)
{
    CheckPlan check{at("buffer", [&] { return bufferIndex(context.workspace, spec.buffer); })};
    const BufferLayout& layout = layouts[check.buffer];
    check.type = layout.type;
    at("expect", [&] {
        const auto* other = std::get_if<Init::Buffer>(&spec.expect.form);
        if (!other) {
            check.expected = planGenerator(spec.expect, layout, joinPlace(place, "expect"), context, run);
            check.type = comparedType(spec.expect, layout.type);
            return;
        }
        const std::uint32_t index = bufferIndex(context.workspace, other->name);
        if (!sameLayout(layouts[index].type, layout.type) || layouts[index].count() != layout.count())
            refuse("{} ({} {}) cannot be compared with {} ({} {}): their types and sizes must be the same.",
                   inQuotes(layout.name), formatShape(layout.shape), layout.type.name, inQuotes(other->name),
                   formatShape(layouts[index].shape), layouts[index].type.name);
        check.expected = index;
    });
    check.tolerance = {at("atol", [&] { return toleranceOf(spec.atol, context.scope); }),
                       at("rtol", [&] { return toleranceOf(spec.rtol, context.scope); }),
                       at("ulp", [&] { return spec.ulp.empty() ? 0 : evaluate(spec.ulp, context.scope).toSize(); })};
    return check;
}

std::string describeTurn(const std::vector<std::string>& names, std::span<const Number> counters)
{
    std::vector<std::string> parts;
    for (std::size_t i = 0; i < names.size(); ++i) {
        if (!names[i].empty())
            parts.push_back(fmt::format("{} = {}", names[i], counters[i].text()));
    }
    return fmt::format(" This is at {}.", fmt::join(parts, ", "));
}

/// Goes through the run without a device. Returns the buffers' layouts under their final names.
std::vector<BufferLayout> rehearse(const std::vector<LaunchEntry>& entries,
                                   const std::vector<const KernelInfo*>& kernels, const PlanContext& context,
                                   PreparedRun& run)
{
    std::vector<BufferLayout> layouts;
    layouts.reserve(run.plan.buffers.size());
    for (const BufferPlan& buffer : run.plan.buffers)
        layouts.push_back(buffer.layout);
    std::vector<std::uint32_t> holder(layouts.size()); // of each name
    std::iota(holder.begin(), holder.end(), 0);

    const auto validate = [&](std::uint32_t number, std::span<const Number> counters) {
        const LaunchPlan& launch = run.plan.launches[number];
        at(launch.place,
           [&] { checkLaunch(launch, evaluateLaunch(launch, counters), *kernels[number], context.device, run); });
    };
    std::vector<bool> varies;
    for (const LaunchPlan& launch : run.plan.launches) {
        varies.push_back(dependsOnCounters(launch));
        if (!varies.back())
            validate(static_cast<std::uint32_t>(varies.size() - 1), {});
    }
    const auto launch = [&](std::uint32_t number, std::span<const Number> counters) {
        ++run.launchCount;
        if (context.stop.stop_requested())
            throw Error({Status::Stopped, "Stopped."});
        if (Outcome outcome = varies[number] ? attempt([&] { validate(number, counters); }) : Outcome();
            !outcome.ok()) {
            outcome.message += describeTurn(entries[number].counters, counters);
            throw Error(std::move(outcome));
        }
    };
    walk(run.plan.steps,
         {launch, [&](const PlanStep::Swap& swap) { std::swap(holder[swap.first], holder[swap.second]); }});

    for (std::size_t i = 0; i < layouts.size(); ++i) {
        layouts[i] = run.plan.buffers[holder[i]].layout;
        layouts[i].name = run.plan.buffers[i].layout.name;
    }
    return layouts;
}

} // namespace

void PreparedRun::warn(std::string_view place, std::string_view message)
{
    const std::string start = fmt::format("{}: ", place);
    if (std::ranges::none_of(warnings, [&](const Diagnostic& known) { return known.message.starts_with(start); }))
        warnings.push_back({.severity = Severity::Warning, .message = start + std::string(message)});
}

std::uint32_t bufferIndex(const Workspace& workspace, std::string_view name)
{
    const BufferSpec* buffer = findNamed(workspace.buffers, name);
    if (!buffer)
        refuse("There is no buffer {}. {}", inQuotes(name), suggestion(name, namesOf(workspace.buffers)));
    return static_cast<std::uint32_t>(buffer - workspace.buffers.data());
}

std::vector<PlanStep> planSteps(const Workspace& workspace, const Scope& scope)
{
    std::uint32_t launches = 0;
    std::vector<PlanStep> steps = plan(workspace.steps, "", workspace, scope, launches);
    if (countCommands(steps) > limits::commands)
        refuse("The run has more than the limit of {} commands.", formatCount(limits::commands));
    return steps;
}

PreparedRun prepareRun(const PlanContext& context)
{
    PreparedRun run;
    run.plan.steps = planSteps(context.workspace, context.scope);
    planBuffers(context, run);

    const std::vector<LaunchEntry> entries = launchesOf(context.workspace);
    std::vector<const KernelInfo*> kernels;
    for (const LaunchEntry& entry : entries) {
        at(entry.place, [&] {
            const FoundKernel found = findKernel(*entry.launch, context.programs);
            kernels.push_back(found.kernel);
            run.plan.launches.push_back(planLaunch(entry, found, context, run));
        });
    }
    checkSwaps(run.plan.steps, "", run.plan.buffers);
    spreadOutputs(run.plan.buffers);
    const std::vector<BufferLayout> layouts = rehearse(entries, kernels, context, run);

    for (const CheckSpec& check : context.workspace.checks) {
        const std::string place = "checks" + indexPlace(run.plan.checks.size());
        run.plan.checks.push_back(at(place, [&] { return planCheck(check, layouts, place, context, run); }));
    }
    return run;
}

} // namespace kiln

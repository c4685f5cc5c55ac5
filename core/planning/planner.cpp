#include "core/planning/planner.h"

#include "core/model/error.h"
#include "core/model/overloaded.h"
#include "core/model/text.h"
#include "core/planning/buffers.h"
#include "core/planning/elements.h"
#include "core/planning/launch_limits.h"
#include "core/planning/launches.h"
#include "core/planning/steps.h"
#include "core/planning/transfers.h"

#include <cmath>

namespace kiln {
namespace {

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
        if (buffer.parent && buffer.isRead)
            buffers[*buffer.parent].isRead = true;
        if (buffer.parent && buffer.isOutput)
            buffers[*buffer.parent].isOutput = true;
    }
    for (BufferPlan& buffer : buffers)
        buffer.isOutput = buffer.isOutput || (buffer.parent && buffers[*buffer.parent].isOutput);
}

/// `layouts` are the buffers as they are named after the last swap.
CheckPlan planCheck(const CheckSpec& spec, const std::vector<BufferLayout>& layouts, const std::string& place,
                    const PlanContext& context, PreparedRun& run)
{
    CheckPlan check{at("buffer", [&] { return bufferIndex(context.workspace, spec.buffer); })};
    const BufferLayout& layout = layouts[check.buffer];
    check.type = layout.type;
    // Workspaces without these keys may count on zeros, so only `test` is strict with them.
    check.rejectsUnwritten = !context.workspace.variants.empty() || !context.workspace.sizes.empty()
                          || std::holds_alternative<Init::Python>(spec.expect.form);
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
    check.tolerance = planTolerance(spec.atol, spec.rtol, spec.ulp, context.scope);
    return check;
}

std::string describeTurn(const std::vector<std::string>& names, std::span<const Number> counters)
{
    std::vector<std::string> parts;
    for (std::size_t i = 0; i < names.size(); ++i) {
        if (!names[i].empty())
            parts.push_back(fmt::format("{} = {}", names[i], counters[i].text()));
    }
    return parts.empty() ? "" : fmt::format(" This is at {}.", fmt::join(parts, ", "));
}

double amountOf(const Expression& given, std::span<const Number> counters)
{
    const Number amount = given.evaluate(counters);
    if (!(amount.real() >= 0 && amount.real() < 0x1p63))
        refuse("An amount of work is a number from 0 to 2^63, not {}.", amount.text());
    return amount.real();
}

/// Adds one launch's bytes and flops to the sums. The label keeps a figure while it is the same in every turn.
void addWork(const LaunchPlan& launch, std::span<const Number> counters, LaunchWork& work, EventLabel& label)
{
    const auto add = [&](const char* key, const std::optional<Expression>& given, double& sum, std::uint64_t& each) {
        if (!given)
            return;
        const double amount = at(launch.path, [&] { return at(key, [&] { return amountOf(*given, counters); }); });
        const auto rounded = static_cast<std::uint64_t>(std::llround(amount));
        sum += amount;
        each = work.launches == 0 || each == rounded ? rounded : 0;
    };
    add("bytes", launch.bytes, work.bytes, label.bytes);
    add("flops", launch.flops, work.flops, label.flops);
    ++work.launches;
}

void warnOfHiddenParams(const PlanContext& context, PreparedRun& run)
{
    for (const ListedStep& listed : listSteps(context.workspace)) {
        const auto* repeat = std::get_if<RepeatSpec>(&listed.step->action);
        if (repeat && context.scope.numbers.contains(repeat->counter))
            run.warn(joinPlace(listed.path, "as"),
                     fmt::format("Inside this loop, {0} is its counter and not the param {0}.", repeat->counter));
    }
}

/// Goes through the run without a device. Returns the buffers' layouts under their final names.
std::vector<BufferLayout> rehearse(const std::vector<LaunchEntry>& entries,
                                   const std::vector<const KernelInfo*>& kernels, const PlanContext& context,
                                   PreparedRun& run)
{
    std::map<std::string, PartialGroups> partialGroups;
    for (const ProgramInfo& program : context.programs)
        partialGroups[program.name] = partialGroupsOf(program.name, context);
    const auto validate = [&](std::uint32_t number, std::span<const Number> counters) {
        const LaunchPlan& launch = run.plan.launches[number];
        return at(launch.path, [&] {
            const LaunchValues values = evaluateLaunch(launch, counters);
            checkLaunch(launch, values, *kernels[number], context.device, partialGroups.at(launch.program), run);
            return values.isEmpty();
        });
    };
    std::vector<bool> varies;
    std::vector<bool> isAlwaysEmpty;
    for (const LaunchPlan& launch : run.plan.launches) {
        varies.push_back(dependsOnCounters(launch));
        isAlwaysEmpty.push_back(!varies.back() && !launch.isDisabled()
                                && validate(static_cast<std::uint32_t>(varies.size() - 1), {}));
    }
    run.work.resize(varies.size());
    const auto launch = [&](std::uint32_t number, std::span<const Number> counters) {
        ++run.launchCount;
        const bool isEmpty = varies[number] ? validate(number, counters) : isAlwaysEmpty[number];
        if (!isEmpty)
            addWork(run.plan.launches[number], counters, run.work[number], run.plan.labels[number]);
    };
    PlanWalker walker(run.plan);
    while (const Command* command = walker.next()) {
        if (context.stop.stop_requested())
            throw Error({Status::Stopped, "Stopped."});
        const std::uint32_t label = command->step->label;
        if (!command->step->is<PlanStep::Launch>()) {
            checkTransfer(*command, run);
        } else if (Outcome outcome = attempt([&] { launch(label, command->counters); }); !outcome.ok()) {
            outcome.message += describeTurn(entries[label].counters, command->counters);
            throw Error(std::move(outcome));
        }
    }
    return layoutsUnder(run.plan, walker.holders());
}

} // namespace

void PreparedRun::warn(std::string_view place, std::string_view message)
{
    const std::string start = fmt::format("{}: ", place);
    if (std::ranges::none_of(warnings, [&](const Diagnostic& known) { return known.message.starts_with(start); }))
        warnings.push_back({.severity = Severity::Warning, .message = start + std::string(message)});
}

Tolerance planTolerance(const Formula& atol, const Formula& rtol, const Formula& ulp, const Scope& scope)
{
    return {at("atol", [&] { return toleranceOf(atol, scope); }), at("rtol", [&] { return toleranceOf(rtol, scope); }),
            at("ulp", [&] { return ulp.empty() ? 0 : evaluate(ulp, scope).toSize(); })};
}

std::uint32_t bufferIndex(const Workspace& workspace, std::string_view name)
{
    const BufferSpec* buffer = findNamed(workspace.buffers, name);
    if (!buffer)
        refuse("There is no buffer {}. {}", inQuotes(name), suggestion(name, namesOf(workspace.buffers)));
    return static_cast<std::uint32_t>(buffer - workspace.buffers.data());
}

PreparedRun prepareRun(const PlanContext& context)
{
    PreparedRun run{planSteps(context.workspace, context.scope)};
    warnOfHiddenParams(context, run);
    planBuffers(context, run);

    const std::vector<LaunchEntry> entries = launchesOf(context.workspace);
    std::vector<const KernelInfo*> kernels;
    for (const LaunchEntry& entry : entries) {
        if (entry.isDisabled) {
            kernels.push_back(nullptr);
            run.plan.launches.push_back({entry.path});
            continue;
        }
        at(entry.path, [&] {
            const FoundKernel found = findKernel(*entry.launch, context.programs);
            kernels.push_back(found.kernel);
            run.plan.launches.push_back(planLaunch(entry, found, context, run));
        });
    }
    bindTransfers(run.plan);
    spreadOutputs(run.plan.buffers);
    const std::vector<BufferLayout> layouts = rehearse(entries, kernels, context, run);

    for (const CheckSpec& check : context.workspace.checks) {
        const std::string place = "checks" + indexPlace(run.plan.checks.size());
        run.plan.checks.push_back(at(place, [&] { return planCheck(check, layouts, place, context, run); }));
    }
    return run;
}

} // namespace kiln

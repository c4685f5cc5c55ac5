#include "core/tools/tuning/sweep.h"

#include "core/model/text.h"
#include "core/model/tuning_digest.h"
#include "core/model/variants.h"
#include "core/tools/tuning/space_spec.h"
#include "core/tools/tuning/tuner.h"
#include "core/tools/tuning/variant_worker.h"
#include "core/tools/variants/verification.h"

namespace kiln {
namespace {

constexpr SampleBudget pointBudget{3, 500, 0.15};

std::vector<SweepLine> linesFor(const SweepRequest& request)
{
    std::vector<std::string> variants;
    for (const SweepRequest::Setting& variant : request.variants) {
        if (findNamed(variant.axes, request.param))
            refuse("{} is swept, so a variant cannot set it too.", request.param);
        variants.push_back(variant.axes.empty() ? variant.variant
                                                : describe(variant.axes, VariantResult{variant.values}));
    }
    std::vector<SweepLine> lines;
    for (const Target& target : request.targets) {
        if (variants.empty())
            lines.push_back({target.device.fullName(), target.device.id});
        for (const std::string& variant : variants)
            lines.push_back(
                {request.targets.size() > 1 ? target.device.id + ": " + variant : variant, target.device.id});
    }
    return lines;
}

void sweepAll(const Job& given, SweepRequest request, const Control& control, Sweep& sweep,
              const std::function<void(const Sweep&)>& onPoint)
{
    Job job = withFrozenSources(settledJob(given, request.targets.front(), control));
    if (request.variants.empty()) {
        for (const VariantSpec& variant : job.workspace->variants)
            request.variants.push_back({.variant = variant.name});
    }
    // With no checks, the first variant verifies the others.
    const bool hasNamedVariants =
        std::ranges::any_of(request.variants, [](const auto& setting) { return !setting.variant.empty(); });
    if (hasNamedVariants) {
        for (SweepRequest::Setting& setting : request.variants)
            setting.variant = setting.axes.empty() ? setting.variant : job.workspace->chosen;
        job = job.with(withVariant(*job.workspace, job.workspace->variants.front().name));
    }
    sweep.axis = axisOf(*job.workspace, request.param, request.values);
    if (sweep.axis.isText)
        refuse("{} is a text, and a sweep needs numbers. Tune it instead.", request.param);
    sweep.lines = linesFor(request);
    const std::size_t perDevice = sweep.lines.size() / request.targets.size();
    std::vector<Variant> untuned; // a worker knows each by its address
    Pipeline pipeline;
    const Target apart{request.targets.front().driver->clone(), request.targets.front().device};
    for (const std::string& value : sweep.axis.values) {
        Job sized = job.with(atSize(*job.workspace, {{request.param, value}}));
        if (hasNamedVariants) // If the first fails, its points say so.
            attempt([&] { sized = verifyingJob(pipeline, sized, apart, control); });
        untuned.push_back(untunedOf(sized, {value}));
    }

    for (std::size_t first = 0; const Target& target : request.targets) {
        std::shared_mutex turns;
        VariantWorker worker(target, turns);
        for (const Variant& size : untuned) {
            control.announce(
                fmt::format("Sweeping {} = {} on {}", request.param, size.values.front(), target.device.id));
            for (std::size_t i = 0; i < perDevice; ++i) {
                const auto* setting = request.variants.empty() ? nullptr : &request.variants[i];
                Variant variant = setting ? variantOf(size.job.with(withVariant(*size.job.workspace, setting->variant)),
                                                      setting->axes, setting->launch, setting->values)
                                          : size;
                variant.values = size.values;
                // With no checks, the untuned variant could only be verified against itself.
                const TrialOptions options{
                    .untuned = &size, .budget = pointBudget, .verifies = setting || !job.workspace->checks.empty()};
                sweep.lines[first + i].points.push_back(
                    worker.runTrial(variant, options, {control.stop, control.timeout}));
                for (const std::string& warning : worker.warnings()) {
                    if (!contains(sweep.notes, warning))
                        sweep.notes.push_back(warning);
                }
                if (onPoint)
                    onPoint(sweep);
            }
        }
        first += perDevice;
    }
}

} // namespace

Sweep sweep(const Job& job, const SweepRequest& request, const Control& control,
            const std::function<void(const Sweep&)>& onPoint)
{
    Sweep result;
    const Outcome outcome = attempt([&] { sweepAll(job, request, control, result, onPoint); });
    result.outcome = outcome.ok() ? failuresOf(result) : outcome;
    return result;
}

} // namespace kiln

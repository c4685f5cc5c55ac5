#include "core/tools/variants/verification.h"

#include "core/data/compare.h"
#include "core/data/sampling.h"
#include "core/model/plan_walker.h"
#include "core/model/text.h"
#include "core/model/variants.h"
#include "core/sources/inputs.h"

#include <cmath>

namespace kiln {
namespace {

std::string prefixOf(const std::string& variant)
{
    return fmt::format("the variant {}'s ", variant);
}

/// By name, whether the last command to use a buffer writes it. The others hold inputs, or scratch data that another
/// variant need not share.
std::vector<bool> resultsOf(const Plan& plan)
{
    std::vector<bool> endsWritten(plan.buffers.size());
    PlanWalker walker(plan);
    while (const Command* command = walker.next()) {
        const std::vector<BufferAccess> accesses = accessesOf(plan, *command->step);
        for (const bool isWritten : {false, true}) {
            for (const BufferAccess& access : accesses) {
                if (access.isWritten == isWritten && !access.isHostTransfer)
                    endsWritten[command->holders[access.name]] = isWritten;
            }
        }
    }
    std::vector<bool> results;
    for (const std::uint32_t holder : walker.holders())
        results.push_back(endsWritten[holder]);
    return results;
}

double typicalMagnitudeIn(const BufferResult& buffer)
{
    std::vector<double> sizes;
    for (std::size_t at = 0; at < buffer.head.size(); at += buffer.layout.type.size) {
        for (const Component& component : buffer.layout.type.components) {
            const double size = std::abs(loadScalar(component.scalar, &buffer.head[at + component.offset]).real());
            if (isFloating(component.scalar) && std::isfinite(size) && size > 0)
                sizes.push_back(size);
        }
    }
    return typicalMagnitude(std::move(sizes));
}

CheckSpec checkAgainst(const std::string& variant, const BufferResult& buffer)
{
    const Tolerance usual = toleranceByType(buffer.layout, variantTolerances);
    const auto formula = [](double value) { return value > 0 ? fmt::format("{:.1g}", value) : ""; };
    CheckSpec check{buffer.layout.name};
    check.expect.form = Init::Variant{variant};
    check.atol = formula(usual.relative * typicalMagnitudeIn(buffer)); // for sums that cancel
    check.rtol = formula(usual.relative);
    check.ulp = formula(static_cast<double>(usual.ulp));
    return check;
}

} // namespace

Job verifyingJob(Pipeline& pipeline, const Job& job, const Target& target, const Control& control)
{
    Workspace workspace = *job.workspace;
    Job strict = job;
    strict.isStrict = true;
    strict.isBare = job.isBare && workspace.steps.empty();
    if (!workspace.checks.empty() || workspace.variants.size() < 2)
        return strict;
    const std::string first = workspace.variants.front().name;
    const Report report = verify(pipeline, strict.with(withVariant(workspace, first)), target, control);
    if (!report.outcome.ok())
        throw Error({report.outcome.status,
                     fmt::format("With no checks, the first variant, {}, is the reference, and it fails. {}",
                                 inQuotes(first), report.outcome.text())});
    const std::vector<bool> results = resultsOf(*report.plan);
    for (std::size_t i = 0; i < results.size(); ++i) {
        if (results[i])
            workspace.checks.push_back(checkAgainst(first, report.result->buffers[i]));
    }
    if (workspace.checks.empty())
        refuse("The variants cannot be verified: there are no checks, and {} writes no buffer. Add a check.",
               inQuotes(first));
    return strict.with(std::move(workspace));
}

std::string noteOnVerification(const Workspace& workspace, const Workspace& verified)
{
    if (!workspace.checks.empty())
        return {};
    if (workspace.variants.size() < 2)
        return "There are no checks, so a pass only says that the steps ran inside their buffers.";
    std::vector<std::string> buffers;
    std::ranges::transform(verified.checks, std::back_inserter(buffers), &CheckSpec::buffer);
    return fmt::format(
        "There are no checks, so each variant must give the results of the first, {}. Only {} {} compared.",
        workspace.variants.front().name, fmt::join(buffers, ", "), buffers.size() == 1 ? "is" : "are");
}

std::vector<Job> jobsOfVariants(const Job& job, const std::vector<std::string>& names)
{
    std::vector<Job> jobs;
    std::map<std::string, std::string> prefixes; // by the programs' digest
    const auto hasParams = [](const VariantSpec& variant) { return !variant.params.empty(); };
    const bool mayDiffer = std::ranges::any_of(job.workspace->variants, hasParams);
    if (mayDiffer)
        prefixes[programsDigest(job)] = "";
    for (const std::string& name : names) {
        Job& own = jobs.emplace_back(job.with(withVariant(*job.workspace, name)));
        if (mayDiffer)
            own = own.with(withProgramPrefix(*own.workspace,
                                             prefixes.try_emplace(programsDigest(own), prefixOf(name)).first->second));
    }
    return jobs;
}

Report verify(Pipeline& pipeline, const Job& job, const Target& target, const Control& control)
{
    Report report = pipeline.perform(Goal::Run, job, &target,
                                     {.stop = control.stop, .timeout = control.timeout, .keepsInputs = true});
    Outcome& outcome = report.outcome;
    if (outcome.status == Status::Stopped || outcome.status == Status::Disconnected)
        throw Error(outcome);
    for (const VariantSpec& variant : job.workspace->variants) {
        outcome.message = replaced(outcome.message, prefixOf(variant.name), "");
        outcome.place = replaced(outcome.place, prefixOf(variant.name), "");
    }
    outcome.place = placeInFile(outcome.place, *job.workspace);
    return report;
}

} // namespace kiln

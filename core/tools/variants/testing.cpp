#include "core/tools/variants/testing.h"

#include "core/model/params.h"
#include "core/model/stopwatch.h"
#include "core/model/text.h"
#include "core/model/variants.h"
#include "core/tools/variants/verification.h"

namespace kiln {
namespace {

TestGrid emptyGridOf(const Workspace& workspace, const std::string& only)
{
    for (std::size_t i = 0; i < workspace.sizes.size(); ++i)
        at("sizes" + indexPlace(i), [&] { resolveParams(atSize(workspace, workspace.sizes[i]).params); });
    TestGrid grid{namesOf(workspace.variants), workspace.sizes};
    if (grid.variants.empty() || !only.empty())
        grid.variants = {only};
    if (grid.sizes.empty())
        grid.sizes.emplace_back();
    return grid;
}

Outcome outcomeOf(const TestGrid& grid)
{
    const auto failed =
        std::ranges::find_if(grid.results, [](const TestResult& result) { return !result.outcome.ok(); });
    if (failed == grid.results.end())
        return {};
    return {failed->outcome.status,
            fmt::format("{} The first is {}. {}", describe(grid), titleOf(*failed), failed->outcome.text())};
}

} // namespace

TestReport testVariants(Pipeline& pipeline, const Job& job, const Target& target, const std::string& only,
                        const Control& control, const std::function<void(const TestGrid&)>& onResult)
{
    TestReport all;
    all.report.workspace = job.workspace;
    const auto testAt = [&](const SizeSpec& size, TestGrid& grid) {
        Job sized = job.with(atSize(*job.workspace, size));
        const Outcome reference = attempt([&] { sized = verifyingJob(pipeline, sized, target, control); });
        if (reference.status == Status::Stopped || reference.status == Status::Disconnected)
            throw Error(reference);
        if (std::string note = noteOnVerification(*job.workspace, *sized.workspace);
            reference.ok() && !note.empty() && grid.notes.empty())
            grid.notes.push_back(std::move(note));
        const std::vector<Job> jobs = jobsOfVariants(sized, grid.variants);
        for (std::size_t i = 0; i < jobs.size(); ++i) {
            TestResult result{grid.variants[i], size, reference};
            control.announce("Testing " + titleOf(result));
            const Stopwatch watch;
            if (reference.ok()) {
                const Report report = verify(pipeline, jobs[i], target, control);
                result.outcome = report.outcome;
                result.checks = report.result ? report.result->checks : std::vector<CheckResult>();
                std::ranges::copy_if(report.diagnostics, std::back_inserter(all.report.diagnostics),
                                     [&](const Diagnostic& entry) { return !contains(all.report.diagnostics, entry); });
                all.report.files = report.files;
            }
            result.seconds = watch.seconds();
            grid.results.push_back(std::move(result));
            if (onResult)
                onResult(grid);
        }
    };
    all.report.outcome = attempt([&] {
        TestGrid& grid = all.grid.emplace(emptyGridOf(*job.workspace, only));
        for (const SizeSpec& size : grid.sizes)
            testAt(size, grid);
    });
    if (all.report.outcome.ok())
        all.report.outcome = outcomeOf(all.grid.value());
    return all;
}

} // namespace kiln

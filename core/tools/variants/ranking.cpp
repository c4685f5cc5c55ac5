#include "core/tools/variants/ranking.h"

#include "core/data/sampling.h"
#include "core/data/verdicts.h"
#include "core/model/text.h"
#include "core/model/variants.h"
#include "core/pipeline/benchmarking.h"
#include "core/pipeline/runner.h"
#include "core/tools/variants/verification.h"

namespace kiln {
namespace {

/// A variant that has proved right.
struct Entrant
{
    RankedVariant* result = nullptr;
    Job job;
    Report report{};
    PreparedRun run{};
    std::vector<double> samples{};
};

/// Plans that agree on what is read and written can share their buffers, so that none is favoured by its memory.
void agreeOnBuffers(std::vector<Entrant>& entrants)
{
    for (Entrant& one : entrants) {
        for (const Entrant& other : entrants) {
            for (std::size_t i = 0; BufferPlan & buffer : one.run.plan.buffers) {
                buffer.isRead = buffer.isRead || other.run.plan.buffers[i].isRead;
                buffer.isOutput = buffer.isOutput || other.run.plan.buffers[i].isOutput;
                ++i;
            }
        }
    }
}

/// The first entrant's report gets the data of its last sample.
void timeByTurns(std::vector<Entrant>& entrants, Pipeline& pipeline, const Target& target, const Control& control)
{
    for (Entrant& entrant : entrants) {
        entrant.report.workspace = entrant.job.workspace;
        entrant.run = pipeline.prepare(Goal::Bench, entrant.job, &target, control, entrant.report).value();
    }
    agreeOnBuffers(entrants);
    const auto rebuild = [&] {
        for (const Entrant& entrant : entrants)
            rebuildOn(target, entrant.report, control);
    };
    Entrant& own = entrants.front();
    RunRequest request{own.run, rebuild, Sampling{own.job.isCold}};
    for (const Entrant& rival : std::span(entrants).subspan(1))
        request.rivals.push_back(&rival.run);
    FinishedRequest finished = runPlan(request, target, control);
    Measurements measured = std::exchange(finished.result.measurements, {}).value();
    std::vector<RivalSamples> all = std::exchange(measured.rivals, {});
    all.insert(all.begin(), {measured.own});
    for (std::size_t i = 0; i < entrants.size(); ++i) {
        Entrant& entrant = entrants[i];
        if (!all[i].samples) {
            entrant.result->outcome = {Status::Invalid, "It could not take turns with the others. " + all[i].failure};
            continue;
        }
        measured.own = std::move(*all[i].samples);
        entrant.samples = measured.own.total;
        entrant.result->time = estimateMedian(entrant.samples);
        entrant.result->benchmark =
            summarise(measured, finished.result.isHostTimed, entrant.run, nullptr, entrant.job, target.device, {});
    }
    own.report.plan = std::make_shared<Plan>(own.run.plan);
    own.report.benchmark = own.result->benchmark;
    own.report.result = std::move(finished.result);
    if (const auto failed = std::ranges::find(own.report.result->checks, false, &CheckResult::passed);
        failed != own.report.result->checks.end())
        own.result->outcome = {Status::Failed,
                               "It passed once and failed when it ran again, as a race would. " + describe(*failed)};
}

/// A variant ties with the fastest of its group unless their samples show that it is slower.
void rank(std::vector<Entrant> entrants, Ranking& ranking)
{
    std::erase_if(entrants, [](const Entrant& entrant) { return !entrant.result->outcome.ok(); });
    if (entrants.empty())
        return;
    const Entrant basis = *std::ranges::min_element(entrants, {}, &Entrant::result);
    ranking.basis = basis.result->name;
    std::ranges::stable_sort(entrants, {}, [](const Entrant& entrant) { return entrant.result->time.median; });
    const Entrant* leader = &entrants.front();
    for (const Entrant& entrant : entrants) {
        RankedVariant& result = *entrant.result;
        const auto against = [&](const Entrant& other) {
            return compareByTurns(entrant.samples, other.samples, 1, result.benchmark.value());
        };
        if (against(*leader).verdict == Verdict::Slower)
            leader = &entrant;
        if (leader != &entrant)
            result.isTied = leader->result->isTied = true;
        result.rank = static_cast<std::uint32_t>(leader - entrants.data() + 1);
        const double ratio = basis.result->time.median / result.time.median;
        const Change change = entrant.result == basis.result ? Change() : against(basis);
        result.speedup = {ratio, std::min(ratio, 100 / (100 + change.high)), std::max(ratio, 100 / (100 + change.low))};
        std::ranges::copy_if(result.benchmark->warnings, std::back_inserter(ranking.notes),
                             [&](const std::string& warning) { return !contains(ranking.notes, warning); });
    }
}

const BufferPlan* resizedInput(const Plan& first, const Plan& other)
{
    const auto isAlike = [](const BufferPlan& a, const BufferPlan& b) {
        return a.isUnset || a.layout.count() == b.layout.count();
    };
    const auto found = std::ranges::mismatch(other.buffers, first.buffers, isAlike).in1;
    return found == other.buffers.end() ? nullptr : &*found;
}

void rankAll(Pipeline& pipeline, const Job& given, const Target& target, const Control& control, RankingReport& all)
{
    const Job job = verifyingJob(pipeline, given, target, control);
    const std::vector<std::string> names = namesOf(job.workspace->variants);
    const std::vector<Job> jobs = jobsOfVariants(job, names);
    Ranking ranking;
    ranking.variants.reserve(names.size());
    if (std::string note = noteOnVerification(*given.workspace, *job.workspace); !note.empty())
        ranking.notes.push_back(std::move(note));
    std::vector<Entrant> entrants;
    std::shared_ptr<const Plan> firstPlan;
    for (std::size_t i = 0; i < jobs.size(); ++i) {
        control.announce("Verifying " + names[i]);
        Report report = verify(pipeline, jobs[i], target, control);
        if (report.plan && !firstPlan)
            firstPlan = report.plan;
        else if (const BufferPlan* input = report.plan ? resizedInput(*firstPlan, *report.plan) : nullptr)
            ranking.notes.push_back(
                fmt::format("{} gives the input {} another shape, {}, so it may be solving another problem.", names[i],
                            input->layout.name, formatShape(input->layout.shape)));
        RankedVariant& result = ranking.variants.emplace_back(RankedVariant{names[i], report.outcome});
        result.checks = report.result ? report.result->checks : std::vector<CheckResult>();
        std::ranges::copy_if(report.diagnostics, std::back_inserter(all.report.diagnostics),
                             [&](const Diagnostic& entry) { return !contains(all.report.diagnostics, entry); });
        Workspace timed = *jobs[i].workspace;
        timed.checks = given.workspace->checks; // The history must not get checks that the user never made.
        if (result.outcome.ok())
            entrants.insert(names[i] == job.workspace->chosen ? entrants.begin() : entrants.end(),
                            {&result, jobs[i].with(std::move(timed))});
    }
    const Outcome first = ranking.variants.front().outcome;
    const auto failsAlike = [&](const RankedVariant& variant) { return variant.outcome.text() == first.text(); };
    if (!first.ok() && first.status != Status::Failed && std::ranges::all_of(ranking.variants, failsAlike))
        throw Error(first); // The cause is no variant's own, as with a source that has errors.
    if (!entrants.empty()) {
        timeByTurns(entrants, pipeline, target, control);
        Report& timed = entrants.front().report;
        timed.diagnostics = std::move(all.report.diagnostics);
        all.report = std::move(timed);
        rank(std::move(entrants), ranking);
    }
    std::ranges::stable_sort(ranking.variants, {}, [](const RankedVariant& variant) {
        return std::pair(!variant.rank, variant.rank ? variant.time.median : 0);
    });
    all.ranking = std::move(ranking);
}

} // namespace

RankingReport rankVariants(Pipeline& pipeline, const Job& job, const Target& target, const Control& control)
{
    RankingReport all;
    all.report.workspace = job.workspace;
    const Outcome outcome = attempt([&] {
        rankAll(pipeline, job, target, control, all);
        const std::vector<RankedVariant>& variants = all.ranking->variants;
        if (const auto wrong =
                std::ranges::find_if(variants, [](const RankedVariant& variant) { return !variant.rank; });
            wrong != variants.end())
            throw Error({wrong == variants.begin() ? wrong->outcome.status : Status::Failed,
                         fmt::format("{} has no rank. {}", wrong->name, wrong->outcome.text())});
    });
    all.report.outcome = outcome;
    return all;
}

} // namespace kiln

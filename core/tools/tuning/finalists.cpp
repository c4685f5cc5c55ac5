#include "core/tools/tuning/finalists.h"

#include "core/data/sampling.h"
#include "core/data/verdicts.h"
#include "core/model/stopwatch.h"
#include "core/model/text.h"

namespace kiln {
namespace {

constexpr std::size_t mostFinalists = 8;
constexpr double longestGuest = 5e7; // nanoseconds
constexpr std::size_t fewestRounds = 3, usualRounds = 10, mostRounds = 200;

struct Finalist
{
    VariantResult* result = nullptr;
    Variant variant;
    bool isGuest = false; ///< measured only for comparison, and cannot win
    std::vector<double> turns{}; ///< the median of each round
};

/// Chooses the variants whose times are so near the best that noise could have decided their order.
std::vector<Finalist> chooseFinalists(std::vector<FinalCandidate>& candidates, bool isGpu)
{
    std::erase_if(candidates, [](const FinalCandidate& candidate) { return !candidate.result->ok(); });
    std::ranges::stable_sort(candidates, {},
                             [](const FinalCandidate& candidate) { return candidate.result->time.median; });
    std::vector<Finalist> finalists;
    for (const FinalCandidate& candidate : candidates) {
        if (candidate.result->finalRank == FinalRank::Best // the best so far always takes part
            || (finalists.size() < mostFinalists
                && candidate.result->time.low <= (isGpu ? 1.1 : 1.3) * candidates.front().result->time.median))
            finalists.push_back({candidate.result, candidate.variant()});
        else if (candidate.isUntuned && candidate.result->time.median < longestGuest)
            finalists.push_back({candidate.result, candidate.variant(), true});
    }
    return finalists;
}

bool hasRoundsEnough(const std::vector<Finalist>& finalists, std::size_t rounds, double seconds, bool isGpu)
{
    if (finalists.empty() || rounds < fewestRounds)
        return finalists.empty();
    if (rounds < usualRounds)
        return seconds > 10;
    const auto isTight = [](const Finalist& finalist) { return estimateMedian(finalist.turns).margin() <= 0.003; };
    return rounds >= mostRounds || finalists.size() == 1 || seconds > (isGpu ? 1 : 2)
        || std::ranges::all_of(finalists, isTight);
}

void rank(std::vector<Finalist>& finalists, bool isGpu)
{
    for (Finalist& finalist : finalists) {
        finalist.result->samples = finalist.turns;
        finalist.result->time = estimateMedian(finalist.turns);
        finalist.result->wasDropped = false;
    }
    const Finalist& winner =
        *std::ranges::min_element(finalists, {}, [](const Finalist& one) { return one.result->time.median; });
    Benchmark kind;
    kind.load = isGpu ? std::nullopt : std::optional(HostLoad());
    for (const Finalist& finalist : finalists) {
        finalist.result->finalRank = &finalist == &winner ? FinalRank::Best
                                   : compareByTurns(finalist.turns, winner.turns, 1, kind).verdict == Verdict::Slower
                                       ? (finalist.isGuest ? FinalRank::None : FinalRank::Finalist)
                                       : FinalRank::Tied;
    }
}

void holdOneFinal(std::vector<FinalCandidate>& candidates, VariantWorker& worker, TrialOptions options,
                  const DeviceInfo& device, const Control& control)
{
    const bool isGpu = device.type == DeviceType::Gpu;
    std::vector<Finalist> finalists = chooseFinalists(candidates, isGpu);
    if (finalists.empty())
        return;
    control.announce("Measuring " + plural(finalists.size(), "finalist") + " again");
    const Control quiet{control.stop, control.timeout};
    const auto takeTurns = [&](std::size_t round) {
        for (std::size_t i = 0; i < finalists.size(); ++i) {
            Finalist& finalist = finalists[(i + round) % finalists.size()];
            const VariantResult turn = worker.runTrial(finalist.variant, options, quiet);
            if (!turn.ok()) {
                finalist.result->outcome = {turn.outcome.status,
                                            "It passed once and failed when it ran again, as a race would. "
                                                + turn.outcome.message};
                finalist.result->time = {};
                finalist.result->samples.clear();
            } else if (!turn.samples.empty()) {
                finalist.turns.push_back(turn.time.median);
            }
        }
        std::erase_if(finalists, [](const Finalist& finalist) { return !finalist.result->ok(); });
    };
    options.budget = {};
    takeTurns(0);
    options.verifies = false;
    options.budget = {1, 5, 0.005};
    const Stopwatch watch;
    for (std::size_t rounds = 0; !hasRoundsEnough(finalists, rounds, watch.seconds(), isGpu); ++rounds)
        takeTurns(rounds);
    options.verifies = true;
    for (const FinalCandidate& candidate : candidates)
        candidate.result->finalRank = FinalRank::None;
    finalists.empty() ? holdOneFinal(candidates, worker, options, device, control) : rank(finalists, isGpu);
}

} // namespace

void remeasureFinalists(std::vector<FinalCandidate> candidates, VariantWorker& worker, const TrialOptions& options,
                        const DeviceInfo& device, const Control& control)
{
    holdOneFinal(candidates, worker, options, device, control);
    // If the finalists were chosen thanks to noise, the variants that they displaced now look faster.
    std::erase_if(candidates, [](const FinalCandidate& candidate) { return !candidate.result->ok(); });
    const auto fastest = std::ranges::min_element(
        candidates, {}, [](const FinalCandidate& candidate) { return candidate.result->time.median; });
    if (fastest != candidates.end() && fastest->result->finalRank == FinalRank::None)
        holdOneFinal(candidates, worker, options, device, control);
}

} // namespace kiln

#include "core/tools/tuning/tuner.h"

#include "core/data/content_store.h"
#include "core/data/parallel.h"
#include "core/model/limits.h"
#include "core/model/stopwatch.h"
#include "core/model/text.h"
#include "core/model/tuning_digest.h"
#include "core/planning/launches.h"
#include "core/tools/tuning/finalists.h"
#include "core/tools/tuning/journal.h"
#include "core/tools/tuning/local_sizes.h"
#include "core/tools/tuning/proposer.h"
#include "core/tools/tuning/search_files.h"
#include "core/tools/tuning/space_spec.h"
#include "core/tools/tuning/variant_queue.h"

#include <condition_variable>
#include <deque>

namespace kiln {
namespace {

constexpr std::uint64_t usualBudget = 200; // where a space is too large to try whole and no budget is given
constexpr double largestWholeSpace = 2000, largestWholeLocalSpace = 100;

/// Returns as many workers as the cores can feed, and as fit a context and the buffers on the device and on the host.
std::uint64_t usefulWorkers(const DeviceInfo& device, std::uint64_t bytes)
{
    const bool isGpu = device.type == DeviceType::Gpu;
    const std::uint64_t byCores = device.host.empty() ? std::clamp<std::uint64_t>(coreCount() * 3 / 4, 2, 12) : 4;
    const std::uint64_t each = 2 * bytes + (isGpu ? 512 : 256) * limits::MiB;
    return std::max<std::uint64_t>(
        std::min({byCores, device.limits.globalBytes / 2 / each, 2 * ContentStore::defaultBudget() / each}), 1);
}

std::uint32_t firstLaunchOf(const Workspace& workspace)
{
    const std::vector<LaunchEntry> launches = launchesOf(workspace);
    const auto first = std::ranges::find(launches, false, &LaunchEntry::isDisabled);
    if (first == launches.end())
        refuse("There is nothing to tune: no step launches a kernel.");
    return static_cast<std::uint32_t>(first - launches.begin());
}

Outcome outcomeOf(const Search& search)
{
    if (bestOf(search))
        return {};
    if (search.results.empty())
        return {Status::Invalid, "The search ended before it found a variant to try."};
    const VariantResult& first = search.results.front();
    const bool areAlike = std::ranges::all_of(
        search.results, [&](const VariantResult& other) { return other.outcome.status == first.outcome.status; });
    return {areAlike ? first.outcome.status : Status::Failed,
            fmt::format("No variant is right. With {}: {}", describe(search.axes, first), first.outcome.message)};
}

class Tuner
{
public:
    Tuner(const Target& target, const SearchOptions& options, const Control& control, const SearchWatcher& watcher,
          Search& search)
        : m_target(target)
        , m_options(options)
        , m_control(control)
        , m_watcher(watcher)
        , m_search(search)
        , m_forwardStop(control.stop, [this] { m_stop.request_stop(); })
    {
        m_workers.emplace_back(target, m_turns);
    }

    void run(const Job& job)
    {
        m_untuned = untunedOf(withFrozenSources(settledJob(job, m_target, m_control)));
        m_dataFiles.emplace(m_untuned.job);
        chooseSpace();
        chooseStrategy();
        resume();
        tryUntuned();
        m_search.seconds = seconds();
        if (m_watcher.onBegin)
            m_watcher.onBegin(m_search);
        searchOnAllWorkers();
        decide();
    }

    void addTotals()
    {
        std::set<std::string> warnings;
        for (const VariantWorker& worker : m_workers) {
            warnings.insert(worker.warnings().begin(), worker.warnings().end());
            m_search.builds += worker.builds();
            m_search.workers += worker.builds() > 0 ? 1 : 0;
        }
        m_search.notes.insert(m_search.notes.end(), warnings.begin(), warnings.end());
        m_search.seconds = seconds();
    }

private:
    double seconds() const { return m_earlierSeconds + m_watch.seconds(); }
    Control quiet() const { return {m_stop.get_token(), m_control.timeout}; }
    Variant variantWith(std::vector<std::string> values) const
    {
        return variantOf(m_untuned.job, m_search.axes, m_search.launch, std::move(values));
    }

    void chooseSpace()
    {
        const Workspace& workspace = *m_untuned.job.workspace;
        const std::uint32_t first = firstLaunchOf(workspace); // or an Error
        if (m_options.launch || !workspace.tune || workspace.tune->space.empty()) {
            const LaunchEntry entry =
                launchesOf(workspace).at(m_search.launch.emplace(m_options.launch.value_or(first)));
            if (entry.isDisabled)
                refuse("The launch of {} is turned off, so it cannot be tuned.", entry.launch->kernel);
            m_search.kernel = entry.launch->kernel;
            Report report;
            const PreparedRun run = m_workers.front().prepare(m_untuned.job, m_untuned.programs, m_control, report);
            const LaunchPlan& launch = run.plan.launches[*m_search.launch];
            const KernelInfo& kernel = *findNamed(findNamed(report.programs, launch.program)->kernels, launch.kernel);
            m_space = localSpaceOf(workspace, *m_search.launch, kernel, m_target.device);
        } else {
            m_space = spaceOf(workspace);
        }
        m_search.axes = m_space->axes();
        m_search.size = m_space->size();
        m_untuned.values = presentValues(workspace, m_search.axes, m_search.launch);
        if (m_search.size.isExact && m_search.size.variants == 0)
            throw Error({Status::Invalid, "No combination of the values meets all the conditions.", "tune.where"});
    }

    void chooseStrategy()
    {
        const SpaceSize& size = m_search.size;
        m_budget = m_options.budget;
        const double whole = m_budget > 0    ? static_cast<double>(m_budget)
                           : m_search.launch ? largestWholeLocalSpace
                                             : largestWholeSpace;
        // A time limit may end a search anywhere, so the search must not spend its time in one corner of the space.
        const bool isCovered = size.isExact && size.variants <= whole && m_options.seconds == 0;
        m_search.strategy = m_options.strategy.value_or(isCovered ? Strategy::Exhaustive : Strategy::Guided);
        m_search.seed = m_search.strategy == Strategy::Exhaustive ? 0 : m_options.seed;
        if (m_budget == 0 && m_options.seconds == 0 && m_search.strategy != Strategy::Exhaustive)
            m_budget = m_search.launch ? usualBudget / 2 : usualBudget;
        const auto all = size.isExact ? static_cast<std::uint64_t>(size.variants) : m_budget;
        m_search.planned = m_budget > 0 ? std::min(m_budget, all) : all;
        m_proposer.emplace(*m_space, m_search.strategy, m_search.seed);
    }

    /// If the journal fails, the search goes on without it and adds a warning.
    void useJournal(const std::function<void()>& work)
    {
        if (const Outcome outcome = attempt(work); !outcome.ok()) {
            m_journal.reset();
            m_search.notes.push_back(fmt::format("This search cannot be resumed, since {}.", outcome.message));
        }
    }

    void resume()
    {
        std::vector<VariantResult> earlier;
        const std::string data = m_dataFiles->digest(m_stop.get_token());
        useJournal([&] {
            m_journal.emplace(m_untuned.job, data, m_target.device, m_search);
            if (m_options.restarts)
                m_journal->clear();
            earlier = m_journal->resume(m_budget);
        });
        for (VariantResult& result : earlier) {
            if (!m_space->find(result.values))
                continue;
            result.isResumed = true;
            m_earlierSeconds = std::max(m_earlierSeconds, result.atSeconds);
            keep(std::move(result));
        }
    }

    void keep(VariantResult result)
    {
        m_proposer->learn(m_space->find(result.values).value(),
                          result.ok() ? std::optional(result.time.median) : std::nullopt);
        if (result.ok() && (m_bestTime == 0 || result.time.median < m_bestTime))
            m_bestTime = result.time.median;
        m_search.results.push_back(std::move(result));
    }

    void record(VariantResult result)
    {
        m_dataFiles->requireUnchanged();
        result.atSeconds = m_search.seconds = seconds();
        if (m_journal)
            useJournal([&] { m_journal->add(result); });
        keep(std::move(result));
    }

    /// The untuned variant is the reference for the others' outputs, times and memory.
    void tryUntuned()
    {
        VariantWorker& worker = m_workers.front();
        m_control.announce("Running the untuned variant");
        const auto known = std::ranges::find(m_search.results, m_untuned.values, &VariantResult::values);
        const bool isKnown = known != m_search.results.end();
        const bool hasChecks = !m_untuned.job.workspace->checks.empty();
        // A param may affect other launches too, so a launch is timed alone only if just its local size is tuned.
        const bool isOwn =
            std::ranges::all_of(m_search.axes, [](const TuneAxis& axis) { return axis.dimension.has_value(); });
        m_trialOptions = {&m_untuned, isOwn ? m_search.launch : std::nullopt};
        m_trialOptions.budget =
            isKnown ? SampleBudget() : SampleBudget{3, 1000, 0.2}; // which also raises a GPU's clocks
        VariantResult result = isKnown && !known->ok() ? *known : worker.runTrial(m_untuned, m_trialOptions, quiet());
        if (!hasChecks && result.outcome.status == Status::Failed && !worker.verification().empty())
            throw Error(
                {Status::Failed, "The untuned variant gives other outputs each time, so it cannot verify the rest. "
                                 "Add checks, or give tune an atol or rtol. "
                                     + result.outcome.message});
        if (!hasChecks && !result.ok())
            throw Error(result.outcome);
        m_search.verification = worker.verification();
        if (result.ok())
            m_trialOptions.limit = ipc::Seconds(std::max(10.0, std::ceil(20 * worker.trialSeconds())));
        m_search.untuned = isKnown ? *known : result;
        if (!isKnown && m_space->find(result.values))
            record(std::move(result));
        m_queue.assign(m_untuned.programs, 0);
        m_begun = m_search.results.size();
    }

    void searchOnAllWorkers()
    {
        std::uint64_t count =
            m_options.workers > 0 ? m_options.workers : usefulWorkers(m_target.device, m_workers.front().mostBytes());
        // Predictions that are made far ahead of the results are poor.
        if (m_options.workers == 0 && m_search.strategy == Strategy::Guided)
            count = std::min<std::uint64_t>(count, 6);
        m_lookahead = m_search.strategy == Strategy::Exhaustive ? Proposer::farthestAhead : count;
        while (m_workers.size() < count)
            m_workers.emplace_back(m_target, m_turns);
        {
            std::vector<std::jthread> threads;
            threads.reserve(count);
            for (std::size_t worker = 0; worker < count; ++worker)
                threads.emplace_back([this, worker] { endWith(attempt([&] { work(worker); })); });
        }
        if (!m_failure.ok())
            throw Error(m_failure);
        if (m_stop.stop_requested())
            throw Error({Status::Stopped});
    }

    void endWith(const Outcome& outcome)
    {
        const std::scoped_lock lock(m_mutex);
        if (!outcome.ok() && m_failure.ok()) {
            m_failure = outcome;
            m_stop.request_stop();
        }
        m_changed.notify_all();
    }

    /// Returns false once no variant is left to propose.
    bool propose()
    {
        if (m_options.seconds > 0 && m_watch.seconds() >= m_options.seconds) {
            m_queue.clear();
            m_isOutOfTime = true;
        }
        const auto isOver = [&] { return m_isOutOfTime || m_isSpaceSpent || (m_budget > 0 && m_begun >= m_budget); };
        while (!isOver() && m_queue.size() < m_lookahead) {
            const std::optional<Choice> choice = m_proposer->next(m_stop.get_token());
            m_isSpaceSpent = !choice;
            if (choice) {
                m_queue.push(variantWith(m_space->valuesAt(*choice)));
                ++m_begun;
            }
        }
        return !isOver() || m_queue.size() > 0;
    }

    void work(std::size_t number)
    {
        std::unique_lock lock(m_mutex);
        while (!m_stop.stop_requested() && propose()) {
            const std::optional<Variant> variant = m_queue.take(number);
            if (!variant) {
                m_changed.wait(lock);
                continue;
            }
            m_changed.notify_all();
            TrialOptions options = m_trialOptions;
            options.budget = searchBudget(m_target.device, m_bestTime);
            lock.unlock();
            VariantResult result = m_workers[number].runTrial(*variant, options, quiet());
            lock.lock();
            if (m_search.verification.empty())
                m_search.verification = m_workers[number].verification();
            record(std::move(result));
            m_control.announce("Tuning: " + describeProgress(m_search));
            if (m_watcher.onResult)
                m_watcher.onResult(m_search.results.back());
        }
    }

    void decide()
    {
        std::vector<FinalCandidate> candidates;
        for (VariantResult& result : m_search.results)
            candidates.push_back(
                {&result, [this, &result] { return variantWith(result.values); }, result.values == m_untuned.values});
        const auto untuned = std::ranges::find(m_search.results, m_untuned.values, &VariantResult::values);
        // An untuned variant outside the space must not displace the space's finalists, so it enters only beside them.
        const VariantResult* best = bestOf(m_search);
        if (untuned == m_search.results.end() && best && 1.1 * m_search.untuned->time.median >= best->time.median)
            candidates.push_back({&*m_search.untuned, [this] { return m_untuned; }, true});
        remeasureFinalists(std::move(candidates), m_workers.front(), m_trialOptions, m_target.device, m_control);
        m_dataFiles->requireUnchanged();
        if (untuned != m_search.results.end())
            m_search.untuned = *untuned;
        best = bestOf(m_search);
        if (std::ranges::any_of(m_search.results, [&](const VariantResult& other) {
                return other.ok() && other.time.median < best->time.median;
            }))
            m_search.notes.emplace_back(
                "The device's speed changed during the search, so the finalists' times, which were "
                "taken by turns, compare only with each other.");
        const bool isWhole = m_search.size.isExact
                               ? static_cast<double>(m_search.results.size()) >= m_search.size.variants
                               : m_isSpaceSpent && !m_isOutOfTime;
        if (m_journal)
            useJournal([&] { m_journal->conclude(isWhole); });
        m_search.outcome = outcomeOf(m_search);
    }

    const Target& m_target;
    const SearchOptions& m_options;
    const Control& m_control;
    const SearchWatcher& m_watcher;
    Search& m_search;
    Stopwatch m_watch;
    double m_earlierSeconds = 0;
    std::stop_source m_stop; ///< by the caller, or by a worker that cannot go on
    std::stop_callback<std::function<void()>> m_forwardStop;

    Variant m_untuned;
    std::optional<SearchFiles> m_dataFiles;
    std::optional<Space> m_space;
    TrialOptions m_trialOptions;
    std::uint64_t m_budget = 0, m_lookahead = 0;
    std::shared_mutex m_turns;
    std::deque<VariantWorker> m_workers;

    std::mutex m_mutex; ///< while the workers run, guards the search and the members below
    std::condition_variable m_changed;
    std::optional<Proposer> m_proposer;
    std::optional<Journal> m_journal;
    VariantQueue m_queue;
    std::uint64_t m_begun = 0; ///< variants that are done, under way or waiting
    double m_bestTime = 0;
    bool m_isSpaceSpent = false, m_isOutOfTime = false;
    Outcome m_failure;
};

} // namespace

Job settledJob(const Job& job, const Target& target, const Control& control)
{
    if (!job.isBare)
        return job;
    const Report report = Pipeline().perform(Goal::Validate, job, &target, control);
    if (!report.outcome.ok())
        throw Error(report.outcome);
    return {report.workspace, job.files};
}

Search tune(const Job& job, const Target& target, const SearchOptions& options, const Control& control,
            const SearchWatcher& watcher)
{
    Search search;
    search.device = target.device.fullName();
    search.driver = target.device.driverVersion;
    if (target.device.type == DeviceType::Simulator)
        search.notes.emplace_back("These are a simulator's times, which say little about any real device's.");
    Tuner tuner(target, options, control, watcher, search);
    if (const Outcome outcome = attempt([&] { tuner.run(job); }); !outcome.ok())
        search.outcome = outcome;
    if (search.outcome.status == Status::Stopped)
        search.outcome.message = search.results.empty() ? "Stopped." : "Stopped. Tuning again goes on from here.";
    tuner.addTotals();
    return search;
}

} // namespace kiln

#pragma once

#include "core/model/trial.h"
#include "core/pipeline/pipeline.h"
#include "core/planning/planner.h"
#include "core/tools/tuning/variants.h"

#include <list>
#include <set>
#include <shared_mutex>

namespace kiln {

/// How to verify and time a variant.
struct TrialOptions
{
    const Variant* untuned = nullptr; ///< its outputs replace missing checks; must not change while a worker lives
    std::optional<std::uint32_t> launch{}; ///< the one to time
    SampleBudget budget{};
    ipc::Seconds limit{0}; ///< for each pass, if lower than the control's
    bool verifies = true;
};

/// Decides how long to sample a variant. `bestTime` is the best time so far, or 0 if there is none yet.
SampleBudget searchBudget(const DeviceInfo& device, double bestTime);

/// A worker that belongs to one search. It builds, verifies and times one variant after another, and is replaced when a
/// variant damages it. Calls block, and come from one thread at a time.
class VariantWorker
{
public:
    /// The workers of one device share `turns`. Only one measures at a time, and on a CPU none builds meanwhile.
    VariantWorker(const Target& target, std::shared_mutex& turns);

    /// Builds and plans a job, or throws an Error. A bare file's guesses go to the report.
    PreparedRun prepare(const Job& job, const std::string& programs, const Control& control, Report& report);
    /// A variant's own failures are returned in its result. Only a stop or a lost host throws an Error.
    VariantResult runTrial(const Variant& variant, const TrialOptions& options, const Control& control);

    std::uint64_t builds() const { return m_builds; }
    /// The number of bytes that the largest variant's buffers took.
    std::uint64_t mostBytes() const { return m_mostBytes; }
    /// How the last variant was verified, as a sentence.
    const std::string& verification() const { return m_verification; }
    /// Sentences on the limits of any variant's verification or time so far.
    const std::set<std::string>& warnings() const { return m_warnings; }
    /// How long the last variant had the device.
    double trialSeconds() const { return m_trialSeconds; }

private:
    std::string prefixFor(const std::string& programs);
    void replaceWorker();
    void keepReference(const TrialOptions& options, const Control& control);
    TrialResult ask(const PreparedRun& run, Trial trial, ipc::Seconds limit, const Control& control);
    void judgeInputs(const TrialResult& result, const TrialOptions& options, const Control& control);
    void judge(const Trial& trial, const TrialResult& result);
    void measure(const Variant& variant, const TrialOptions& options, const Control& control, VariantResult& result);

    Target m_target;
    std::shared_mutex& m_turns;
    Pipeline m_pipeline;
    std::list<std::pair<std::string, std::size_t>> m_slots; ///< the programs that the worker holds, the latest first
    std::map<std::string, Outcome> m_unbuildable; ///< by programs
    const Variant* m_reference = nullptr; ///< whose outputs the worker holds
    std::vector<std::string> m_referenceWrites; ///< the const inputs that the reference changes
    std::uint64_t m_builds = 0, m_mostBytes = 0;
    bool m_hasRunOthers = false; ///< other variants have run, and may have damaged its memory unnoticed
    std::string m_verification;
    std::set<std::string> m_warnings;
    double m_trialSeconds = 0;
};

} // namespace kiln

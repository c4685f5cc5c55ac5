#pragma once

#include "core/model/trial.h"
#include "core/pipeline/pipeline.h"
#include "core/planning/planner.h"
#include "core/tools/tuning/variants.h"

#include <list>
#include <set>
#include <shared_mutex>

namespace kiln {

/// How to try a variant.
struct TrialOptions
{
    const Variant* untuned = nullptr; ///< whose outputs stand in for checks; it must stay as it is while a worker lives
    std::optional<std::uint32_t> launch{}; ///< the one to time
    SampleBudget budget{};
    ipc::Seconds limit{0}; ///< for each pass, if lower than the control's
    bool verifies = true;
};

/// What a variant is worth, beside the best time so far; 0 if there is none to beat.
SampleBudget searchBudget(const DeviceInfo& device, double bestTime);

/// A worker of a search's own, which builds, verifies and times one variant after another, and is replaced when one
/// damages it. Calls block, and come from one thread at a time.
class VariantWorker
{
public:
    /// The workers of one device share `turns`. Only one measures at a time, and on a CPU none builds meanwhile.
    VariantWorker(const Target& target, std::shared_mutex& turns);

    /// Builds and plans a job, or throws an Error. A bare file's guesses go to the report.
    PreparedRun prepare(const Job& job, const std::string& programs, const Control& control, Report& report);
    /// Whatever is wrong with the variant is in its result. Only a stop or a lost host is an Error.
    VariantResult runTrial(const Variant& variant, const TrialOptions& options, const Control& control);

    std::uint64_t builds() const { return m_builds; }
    /// What the largest variant's buffers took.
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
    std::vector<std::string> m_referenceWrites; ///< the const inputs that it changes
    std::uint64_t m_builds = 0, m_mostBytes = 0;
    bool m_hasRunOthers = false; ///< so its memory may have been damaged unseen
    std::string m_verification;
    std::set<std::string> m_warnings;
    double m_trialSeconds = 0;
};

} // namespace kiln

#pragma once

#include "core/session/run_controller.h"
#include "core/tools/checking/check.h"
#include "core/tools/checking/device_comparison.h"

namespace kiln {

/// The window's findings, from guards, Check or the search for a NaN, and its comparison of devices.
class CheckController : public QObject
{
    Q_OBJECT

public:
    enum class Source { None, Guards, Crash, Check, Nan };

    struct CheckOptions
    {
        bool isPartial = false;
        std::map<std::string, std::string> params; ///< in place of the workspace's, for the check alone
    };

    /// The results of the last search.
    struct State
    {
        Source source = Source::None;
        bool isUnderWay = false;
        std::string summary;
        Status status = Status::Ok;
        bool isClean = false;
        std::vector<Finding> findings;
        std::vector<std::string> gaps, notes;
        std::vector<KernelCounts> counts;
        double fraction = 0;
        std::optional<double> secondsLeft;
        CheckOptions options;
        std::uint64_t revision = 0; ///< of the document
    };

    CheckController(Document& document, RunController& runs);

    void check(const CheckOptions& options);
    void findNan(bool allowsInfinity);
    void compare(const Target& first, const Target& second, const std::optional<Tolerance>& tolerance);

    const State& state() const { return m_state; }
    /// Null before the first.
    const DeviceComparison* comparison() const { return m_comparison ? &*m_comparison : nullptr; }

    /// A finding's element or the one nearest to it, if there are data to show it in.
    std::optional<std::uint64_t> elementToShow(const Finding& finding) const;
    /// Makes those data the last run.
    void showSearchedData();
    /// Whether the last comparison's data are still the last run.
    bool canShowDifference() const;

signals:
    void changed();
    void began();
    /// A run that the user started has hit a guard.
    void faultFound();
    void nanFound(const kiln::Finding& finding);
    void compared();

private:
    void begin(Source source, const CheckOptions& options);
    void end(const Report& report, std::string summary);
    void abandon();
    void followRun();
    std::shared_ptr<const FinishedRun> runToShow() const;

    Document& m_document;
    RunController& m_runs;
    State m_state;
    std::shared_ptr<const FinishedRun> m_checked; ///< the last check's data
    std::weak_ptr<const FinishedRun> m_comparedRun;
    std::optional<DeviceComparison> m_comparison;
};

} // namespace kiln

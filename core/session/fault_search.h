#pragma once

#include "core/tools/checking/check.h"
#include "core/tools/checking/device_comparison.h"

#include <QObject>

namespace kiln {

class Session;
struct FinishedRun;

/// The window's findings, from guards, Check or the search for a NaN, and its comparison of devices.
class FaultSearch : public QObject
{
    Q_OBJECT

public:
    enum class Source { None, Guards, Crash, Check, Nan };

    struct CheckOptions
    {
        bool isPartial = false;
        std::map<std::string, std::string> params; ///< in place of the workspace's, for the simulator alone
    };

    /// All that the last search came to.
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

    explicit FaultSearch(Session& session);

    void check(const CheckOptions& options);
    void findNan(bool allowsInfinity);
    void compare(const Target& first, const Target& second, const std::optional<Tolerance>& tolerance);

    const State& state() const { return m_state; }
    /// Null before the first.
    const DeviceComparison* comparison() const { return m_comparison.get(); }

    /// A finding's element or the one nearest to it, if there are data to show it in.
    std::optional<std::uint64_t> elementToShow(const Finding& finding) const;
    void showElement(const Finding& finding);
    /// Until later work replaces the last comparison's data.
    bool canShowDifference() const;
    void showDifference(const DeviceDifference& difference);

signals:
    void changed();
    /// There is something that the user should see.
    void wanted();
    void compared();

private:
    void begin(Source source, const CheckOptions& options);
    void end(const Report& report, std::string summary);
    void abandon();
    void followRun();
    std::shared_ptr<const FinishedRun> runToShow() const;

    Session& m_session;
    State m_state;
    std::uint64_t m_searches = 0;
    std::shared_ptr<const FinishedRun> m_simulated; ///< the last check's data
    std::weak_ptr<const FinishedRun> m_comparedRun;
    std::shared_ptr<const DeviceComparison> m_comparison;
};

/// The job with other values for some params. Those that it lacks are passed over.
Job withParams(Job job, const std::map<std::string, std::string>& params);

} // namespace kiln

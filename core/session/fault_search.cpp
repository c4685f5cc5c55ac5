#include "core/session/fault_search.h"

#include "core/model/params.h"
#include "core/model/text.h"
#include "core/session/session.h"
#include "core/tools/checking/first_nan.h"
#include "core/tools/checking/simulation.h"

namespace kiln {
namespace {

/// Null for a report with no data.
std::shared_ptr<const FinishedRun> runToLookAt(Report& report, std::uint64_t revision, std::string caption)
{
    if (!report.result)
        return nullptr;
    auto run = std::make_shared<FinishedRun>(*std::exchange(report.result, {}), std::vector<LaunchTime>(),
                                             report.target.value(), revision);
    run->workspace = report.workspace;
    run->plan = report.plan;
    run->built = report.built;
    run->caption = std::move(caption);
    return run;
}

} // namespace

Job withParams(Job job, const std::map<std::string, std::string>& params)
{
    Workspace workspace = *job.workspace;
    for (const auto& [name, value] : params) {
        if (findNamed(workspace.params, name))
            setParam(workspace, name, value);
    }
    if (!params.empty())
        job.workspace = std::make_shared<Workspace>(std::move(workspace));
    return job;
}

FaultSearch::FaultSearch(Session& session)
    : m_session(session)
{
    connect(&session, &Session::finished, this, [this](Goal goal) {
        if (goal == Goal::Run && m_session.report())
            followRun();
    });
    connect(&session, &Session::started, this, &FaultSearch::abandon);
    connect(&session, &Session::finished, this, &FaultSearch::abandon);
    connect(&session.document(), &Document::opened, this, [this] {
        m_state = {};
        m_simulated.reset();
        m_comparison.reset();
        emit changed();
        emit compared();
    });
}

// A check's findings stay while the user runs, since they are the list to work through.
void FaultSearch::followRun()
{
    const Report& report = *m_session.report();
    const bool hasCrashed = report.outcome.status == Status::Crashed;
    const bool isOwn = m_state.source == Source::Guards || m_state.source == Source::Crash;
    const bool isCheckCurrent = m_state.source == Source::Check && !m_state.findings.empty()
                             && m_state.revision == m_session.document().revision();
    if (isCheckCurrent || (report.findings.empty() && !hasCrashed && !isOwn))
        return;
    m_state = {.revision = m_session.document().revision()};
    m_simulated.reset();
    if (hasCrashed || !report.findings.empty()) {
        m_state.source = hasCrashed ? Source::Crash : Source::Guards;
        m_state.status = report.outcome.status;
        m_state.findings = report.findings;
        m_state.summary = hasCrashed || report.findings.front().kind != FindingKind::OutOfBounds
                            ? report.outcome.message
                            : "The run wrote outside a buffer.";
    }
    emit changed();
    if (m_state.source == Source::Guards && !m_session.isLive())
        emit wanted();
}

void FaultSearch::abandon()
{
    if (!std::exchange(m_state.isUnderWay, false))
        return;
    const Report* report = m_session.isBusy() ? nullptr : m_session.report();
    m_state.status = Status::Stopped;
    m_state.summary = report ? report->outcome.message : "Other work took this search's place before its end.";
    emit changed();
}

void FaultSearch::begin(Source source, const CheckOptions& options)
{
    m_state = {.source = source,
               .isUnderWay = true,
               .summary = "Building",
               .options = options,
               .revision = m_session.document().revision()};
    m_simulated.reset();
    if (!m_session.isBusy()) // there is no device
        abandon();
    emit changed();
    emit wanted();
}

void FaultSearch::end(const Report& report, std::string summary)
{
    m_state.isUnderWay = false;
    m_state.status = report.outcome.status;
    m_state.summary = std::move(summary);
    m_state.findings = report.findings;
    m_state.secondsLeft.reset();
    emit changed();
}

void FaultSearch::check(const CheckOptions& options)
{
    const auto tell = [this, search = ++m_searches](const CheckProgress& progress) {
        QMetaObject::invokeMethod(this, [this, search, progress] {
            if (search != m_searches || !m_state.isUnderWay)
                return;
            m_state.summary = progress.activity;
            m_state.fraction = progress.fraction;
            m_state.secondsLeft = progress.secondsLeft;
            m_state.findings = progress.findings;
            emit changed();
        });
    };
    m_session.startTool([this, options, tell](Pipeline& pipeline, const Control& control, const ToolContext& now) {
        const auto check = std::make_shared<CheckReport>(checkOnSimulator(
            pipeline, {withParams(now.job, options.params), now.target, now.simulator, options.isPartial}, control,
            tell));
        return [this, check, revision = now.revision] {
            m_state.isClean = check->isComplete() && check->report.findings.empty();
            m_state.gaps = check->gaps;
            m_state.notes = check->notes;
            m_state.counts = check->counts;
            m_simulated = runToLookAt(check->report, revision, "These are the simulator's data, at the end of Check.");
            end(check->report, check->summary());
            return Outcome{m_state.status, m_state.summary};
        };
    });
    begin(Source::Check, options);
}

void FaultSearch::findNan(bool allowsInfinity)
{
    ++m_searches;
    m_session.startTool([this, allowsInfinity](Pipeline& pipeline, const Control& control, const ToolContext& now) {
        const NanRequest request{now.job, now.target, now.simulator, allowsInfinity};
        const auto report = std::make_shared<Report>(findFirstNan(pipeline, request, control));
        return [this, report, allClear = request.allClear(), revision = now.revision] {
            const Finding* last = report->findings.empty() ? nullptr : &report->findings.back();
            for (const Diagnostic& diagnostic : report->diagnostics) {
                if (diagnostic.file.empty())
                    m_state.notes.push_back(diagnostic.message);
            }
            const std::string when =
                last ? "right after " + describe(*last->instance) : "at the end of the search for a NaN";
            if (const auto run = runToLookAt(*report, revision, fmt::format("These are the data {}.", when)))
                m_session.showRun(run);
            end(*report, last ? fmt::format("The first NaN or infinity comes in {}.", describe(*last->instance))
                         : report->outcome.ok() ? allClear
                                                : report->outcome.text());
            if (last)
                showElement(*last);
            return Outcome{m_state.status, m_state.summary};
        };
    });
    begin(Source::Nan, {});
}

void FaultSearch::compare(const Target& first, const Target& second, const std::optional<Tolerance>& tolerance)
{
    m_session.startTool([=, this](Pipeline& pipeline, const Control& control, const ToolContext& now) {
        const auto comparison = std::make_shared<DeviceComparison>(
            compareOnDevices(pipeline, {now.job, first, second, tolerance}, control));
        return [this, comparison, revision = now.revision] {
            const auto& differences = comparison->differences;
            const auto run =
                runToLookAt(comparison->report, revision,
                            fmt::format("These are the data of {} {}.", comparison->devices[0].id,
                                        differences.empty() ? "at the end of the comparison"
                                                            : "right after " + describe(differences.front().instance)));
            m_comparison = comparison;
            m_comparedRun = run;
            if (run)
                m_session.showRun(run);
            if (!differences.empty())
                showDifference(differences.front());
            emit compared();
            return Outcome{comparison->report.outcome.status, comparison->summary()};
        };
    });
}

// A real run's data are the better ones, while they are of what was searched.
std::shared_ptr<const FinishedRun> FaultSearch::runToShow() const
{
    const std::shared_ptr<const FinishedRun>& last = m_session.lastRun();
    const bool isAlike = last && last->revision == m_state.revision && m_state.options.params.empty()
                      && !m_session.isLastRunEarlier() && (last->caption.empty() || !m_simulated);
    return isAlike ? last : m_simulated;
}

std::optional<std::uint64_t> FaultSearch::elementToShow(const Finding& finding) const
{
    const std::shared_ptr<const FinishedRun> run = runToShow();
    for (const BufferResult& buffer :
         run&& finding.isBuffer ? std::span(run->result.buffers) : std::span<const BufferResult>()) {
        if (buffer.layout.name == finding.buffer && buffer.layout.count() > 0)
            return std::min<std::uint64_t>(std::max<std::int64_t>(*finding.index, 0), buffer.layout.count() - 1);
    }
    return {};
}

void FaultSearch::showElement(const Finding& finding)
{
    const std::optional<std::uint64_t> element = elementToShow(finding);
    if (!element)
        return;
    if (const auto run = runToShow(); run != m_session.lastRun())
        m_session.showRun(run);
    emit m_session.elementRequested(finding.buffer, *element, false);
}

bool FaultSearch::canShowDifference() const
{
    return m_session.lastRun() && m_comparedRun.lock() == m_session.lastRun();
}

void FaultSearch::showDifference(const DeviceDifference& difference)
{
    if (canShowDifference())
        emit m_session.elementRequested(difference.buffer, difference.errors.first.value().element, true);
}

} // namespace kiln

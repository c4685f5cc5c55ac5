#include "core/session/check_controller.h"

#include "core/model/text.h"
#include "core/tools/checking/first_nan.h"

namespace kiln {

CheckController::CheckController(Document& document, RunController& runs)
    : m_document(document)
    , m_runs(runs)
{
    connect(&runs, &RunController::finished, this, [this](Goal goal) {
        if (goal == Goal::Run && m_runs.report())
            followRun();
    });
    connect(&runs, &RunController::started, this, &CheckController::abandon);
    connect(&runs, &RunController::finished, this, &CheckController::abandon);
    connect(&document, &Document::opened, this, [this] {
        m_state = {};
        m_checked.reset();
        m_comparison.reset();
        emit changed();
        emit compared();
    });
}

// A check's findings stay while the user runs, since they are the list to work through.
void CheckController::followRun()
{
    const Report& report = *m_runs.report();
    const bool hasCrashed = report.outcome.status == Status::Crashed;
    const bool isOwn = m_state.source == Source::Guards || m_state.source == Source::Crash;
    const bool isCheckCurrent =
        m_state.source == Source::Check && !m_state.findings.empty() && m_state.revision == m_document.revision();
    if (isCheckCurrent || (report.findings.empty() && !hasCrashed && !isOwn))
        return;
    m_state = {.revision = m_document.revision()};
    m_checked.reset();
    if (hasCrashed || !report.findings.empty()) {
        m_state.source = hasCrashed ? Source::Crash : Source::Guards;
        m_state.status = report.outcome.status;
        m_state.findings = report.findings;
        m_state.summary = hasCrashed || report.findings.front().kind != FindingKind::OutOfBounds
                            ? report.outcome.message
                            : "The run wrote outside a buffer.";
    }
    emit changed();
    if (m_state.source == Source::Guards && !m_runs.isAutoRun())
        emit faultFound();
}

void CheckController::abandon()
{
    if (!std::exchange(m_state.isUnderWay, false))
        return;
    const Report* report = m_runs.isBusy() ? nullptr : m_runs.report();
    m_state.status = Status::Stopped;
    m_state.summary = report ? report->outcome.message : "Other work took this search's place before its end.";
    emit changed();
}

void CheckController::begin(Source source, const CheckOptions& options)
{
    m_state = {.source = source,
               .isUnderWay = true,
               .summary = "Building",
               .options = options,
               .revision = m_document.revision()};
    m_checked.reset();
    if (!m_runs.isBusy()) // there is no device
        abandon();
    emit changed();
    emit began();
}

void CheckController::end(const Report& report, std::string summary)
{
    m_state.isUnderWay = false;
    m_state.status = report.outcome.status;
    m_state.summary = std::move(summary);
    m_state.findings = report.findings;
    m_state.secondsLeft.reset();
    emit changed();
    m_runs.conclude({m_state.status, m_state.summary});
}

void CheckController::check(const CheckOptions& options)
{
    const auto onProgress = [this](const CheckProgress& progress) {
        m_state.summary = progress.activity;
        m_state.fraction = progress.fraction;
        m_state.secondsLeft = progress.secondsLeft;
        m_state.findings = progress.findings;
        emit changed();
    };
    const auto work = [=](const WorkContext& context) {
        const CheckRequest request{
            withParams(context.job, options.params), context.target, options.isPartial, false, 0, true};
        CheckReport check =
            checkOnDevice(context.pipeline, request, context.control, context.task.onUiThread(onProgress));
        return std::pair(std::move(check), context.revision);
    };
    m_runs.startTool(work, [this](std::pair<CheckReport, std::uint64_t>&& result) {
        auto& [check, revision] = result;
        m_state.isClean = check.isComplete() && check.report.findings.empty();
        m_state.gaps = check.gaps;
        m_state.notes = check.notes;
        m_state.counts = check.counts;
        m_checked = takeRun(check.report, revision, "These are the data at the end of Check.");
        const std::shared_ptr<const FinishedRun>& last = m_runs.lastRun();
        if (m_checked && last && last->target.driver == m_checked->target.driver) // they took the run's place
            m_runs.showRun(m_checked);
        end(check.report, check.summary());
    });
    begin(Source::Check, options);
}

void CheckController::findNan(bool allowsInfinity)
{
    const auto work = [allowsInfinity](const WorkContext& context) {
        const NanRequest request{context.job, context.target, allowsInfinity};
        return std::pair(findFirstNan(context.pipeline, request, context.control), context.revision);
    };
    m_runs.startTool(work, [this, allowsInfinity](std::pair<Report, std::uint64_t>&& result) {
        auto& [report, revision] = result;
        const Finding* last = report.findings.empty() ? nullptr : &report.findings.back();
        for (const Diagnostic& diagnostic : report.diagnostics) {
            if (diagnostic.file.empty())
                m_state.notes.push_back(diagnostic.message);
        }
        const std::string when =
            last ? "right after " + describe(*last->instance) : "at the end of the search for a NaN";
        if (const auto run = takeRun(report, revision, fmt::format("These are the data {}.", when)))
            m_runs.showRun(run);
        end(report, last ? fmt::format("The first NaN or infinity comes in {}.", describe(*last->instance))
                    : report.outcome.ok() ? NanRequest{.allowsInfinity = allowsInfinity}.allClear()
                                          : report.outcome.text());
        if (last)
            emit nanFound(*last);
    });
    begin(Source::Nan, {});
}

void CheckController::compare(const Target& first, const Target& second, const std::optional<Tolerance>& tolerance)
{
    const auto work = [=](const WorkContext& context) {
        const ComparisonRequest request{context.job, first, second, tolerance};
        return std::pair(compareOnDevices(context.pipeline, request, context.control), context.revision);
    };
    m_runs.startTool(work, [this](std::pair<DeviceComparison, std::uint64_t> result) {
        DeviceComparison& comparison = m_comparison.emplace(std::move(result.first));
        const std::string when = comparison.differences.empty()
                                   ? "at the end of the comparison"
                                   : "right after " + describe(comparison.differences.front().instance);
        const auto run = takeRun(comparison.report, result.second,
                                 fmt::format("These are the data of {} {}.", comparison.devices[0].id, when));
        m_comparedRun = run;
        if (run)
            m_runs.showRun(run);
        emit compared();
        m_runs.conclude({comparison.report.outcome.status, comparison.summary()});
    });
}

// A real run's data are the better ones, while they are of what was searched.
std::shared_ptr<const FinishedRun> CheckController::runToShow() const
{
    const std::shared_ptr<const FinishedRun>& last = m_runs.lastRun();
    const bool isAlike = last && last->revision == m_state.revision && m_state.options.params.empty()
                      && !m_runs.isLastRunEarlier() && (last->caption.empty() || !m_checked);
    return isAlike ? last : m_checked;
}

std::optional<std::uint64_t> CheckController::elementToShow(const Finding& finding) const
{
    const std::shared_ptr<const FinishedRun> run = runToShow();
    for (const BufferResult& buffer :
         run&& finding.isBuffer ? std::span(run->result.buffers) : std::span<const BufferResult>()) {
        if (buffer.layout.name == finding.buffer && buffer.layout.count() > 0)
            return std::min<std::uint64_t>(std::max<std::int64_t>(*finding.index, 0), buffer.layout.count() - 1);
    }
    return {};
}

void CheckController::showSearchedData()
{
    if (const auto run = runToShow(); run != m_runs.lastRun())
        m_runs.showRun(run);
}

bool CheckController::canShowDifference() const
{
    return m_runs.lastRun() && m_comparedRun.lock() == m_runs.lastRun();
}

} // namespace kiln

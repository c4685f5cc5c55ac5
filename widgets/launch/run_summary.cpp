#include "widgets/launch/run_summary.h"

#include "core/devices/ceilings.h"
#include "core/model/text.h"
#include "core/session/check_controller.h"
#include "widgets/common/forms/tolerance_dialog.h"
#include "widgets/common/layouts.h"
#include "widgets/common/navigation.h"
#include "widgets/common/style/looks.h"
#include "widgets/common/timing_text.h"

#include <QPushButton>

namespace kiln {
namespace {

QString shownDuration(std::int64_t nanoseconds)
{
    return qt(formatDuration(static_cast<double>(nanoseconds)));
}

QString nameOfStep(const Workspace& workspace, const StepPath& path)
{
    const Step* step = findStep(workspace, path);
    const auto* launch = step ? std::get_if<LaunchSpec>(&step->action) : nullptr;
    return qt(step && !step->id.empty() ? step->id : launch ? launch->kernel : placeOfStep(path));
}

struct Figures
{
    QString basis;
    QString time;
    Timing timing; ///< for its rates and its change
};

QString whyNotLaunched(const FinishedRun& run, std::size_t launch)
{
    if (const auto launches = launchesOf(*run.workspace); launch < launches.size() && launches[launch].isDisabled)
        return RunSummary::tr("it is disabled");
    return run.plan->launches[launch].isDisabled() ? RunSummary::tr("the run ended before it")
                                                   : RunSummary::tr("its range or its loop is empty");
}

/// Kernels that share a name are told apart by their program's name.
const Timing* timingOf(const Benchmark& benchmark, const LaunchPlan& launch)
{
    const Timing* timing = findNamed(benchmark.kernels, launch.kernel);
    return timing ? timing : findNamed(benchmark.kernels, launch.program + "." + launch.kernel);
}

Figures launchFigures(const FinishedRun& run, std::size_t launch)
{
    const LaunchTime& time = run.times[launch];
    const EventLabel& label = run.result.labels[launch];
    const QString kernel = qt(label.name);
    if (time.count == 0)
        return {RunSummary::tr("%1 was not launched: %2.").arg(kernel, whyNotLaunched(run, launch))};
    if (const Timing* timing = run.benchmark ? timingOf(*run.benchmark, run.plan->launches[launch]) : nullptr) {
        QString basis = RunSummary::tr("%1, the median of %2").arg(kernel, qt(plural(timing->sampleCount, "sample")));
        if (run.benchmark->isCold)
            basis += RunSummary::tr(" with a cold cache");
        if (timing->launches > 1)
            basis += RunSummary::tr(", each the mean of its %1 launches").arg(qt(formatCount(timing->launches)));
        return {basis + ".", qt(describe(timing->time)), *timing};
    }
    return {time.count == 1 ? RunSummary::tr("%1, from one unwarmed run.").arg(kernel)
                            : RunSummary::tr("%1, the median of %2 launches (%3 to %4) in one unwarmed run.")
                                  .arg(kernel, qt(formatCount(time.count)), shownDuration(time.shortest),
                                       shownDuration(time.longest)),
            shownDuration(time.median),
            {.bytes = static_cast<double>(label.bytes),
             .flops = static_cast<double>(label.flops),
             .time = {static_cast<double>(time.median)}}};
}

std::pair<QString, Tone> outcomeOf(const RunSummary::Context& context)
{
    const FinishedRun* run = context.runs.lastRun().get();
    const Outcome outcome = context.runs.report() ? context.runs.report()->outcome : Outcome();
    const bool isInvalid = outcome.status == Status::Invalid;
    if (context.runs.isBusy() && (!outcome.ok() || !run) && !context.runs.isAutoRun())
        return {RunSummary::tr("Working…"), Tone::Muted};
    if (run && !run->caption.empty() && context.runs.isLastRunNewer())
        return {qt(run->caption) + " " + RunSummary::tr("Run (F5) for the time and the checks."), Tone::Muted};
    if (outcome.status == Status::Stopped)
        return {qt(outcome.message), Tone::Warning};
    if (isInvalid && outcome.text() == context.inspection.problem().text())
        return {RunSummary::tr("Nothing ran: the launch needs the fix shown above."), Tone::Error};
    if (!outcome.ok() && (context.runs.isReportCurrent() || !isInvalid))
        return {qt(isInvalid ? outcome.text() : outcome.message), Tone::Error};
    if (!run)
        return {RunSummary::tr("Press Run (F5) to see the data and the time."), Tone::Muted};
    if (!run->lastStep.empty())
        return {
            RunSummary::tr("Ran only up to %1. No checks were made, and the time does not compare with a whole run's.")
                .arg(nameOfStep(*run->workspace, run->lastStep)),
            context.runs.isLastRunOutdated() ? Tone::Muted : Tone::Warning};
    const auto& checks = run->result.checks;
    if (checks.empty())
        return {};
    const auto failed = std::ranges::count(checks, false, &CheckResult::passed);
    if (failed > 0)
        return {RunSummary::tr("%1 failed").arg(qt(plural(failed, "check"))), Tone::Error};
    return {RunSummary::tr("✓ %1 passed").arg(qt(plural(checks.size(), "check"))),
            context.runs.isLastRunOutdated() ? Tone::Muted : Tone::Good};
}

} // namespace

RunSummary::RunSummary(const Context& context)
    : m_context(context)
    , m_outcome(new Message)
    , m_time(new Message)
    , m_change(new Message)
    , m_rates(new Message)
    , m_basis(new Message)
    , m_warnings(new Message)
{
    setSurface(this, Surface::Footer);
    m_outcome->setObjectName("outcome");
    m_time->setObjectName("time");
    QFont large = font();
    large.setPointSizeF(large.pointSizeF() * 1.6);
    large.setBold(true);
    m_change->setObjectName("change");
    auto* figures = new QHBoxLayout;
    figures->setSpacing(12);
    for (Message* figure : {m_time, m_change}) {
        figure->setFont(large);
        figure->setWordWrap(false);
        figures->addWidget(figure);
    }
    figures->addStretch();

    auto* layout = makeColumn(this, {m_outcome}, {10, 8, 10, 8}, 2);
    m_check = new QPushButton(tr("Find the Cause with Check"));
    m_check->setToolTip(tr("Runs it again with every access checked, which tells the line and the work-item (Ctrl+K)"));
    connect(m_check, &QPushButton::clicked, this, [this] { m_context.checks.check({}); });
    layout->addWidget(m_check);
    for (QPushButton*& button : m_differences) {
        button = new QPushButton;
        button->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed); // a long name must not widen the panel
        connect(button, &QPushButton::clicked, this,
                [this, button] { emit m_context.navigation.checkRequested(button->property("check").toUInt()); });
        button->setContextMenuPolicy(Qt::ActionsContextMenu);
        button->addAction(tr("Debug Where the First Wrong Element Was Written"), this, [this, button] {
            const std::uint32_t number = button->property("check").toUInt();
            const CheckResult check = m_context.runs.lastRun()->result.checks.at(number);
            emit m_context.navigation.checkRequested(number);
            emit m_context.navigation.originRequested(check.buffer, check.firstIndex);
        });
        layout->addWidget(button);
    }
    layout->addWidget(m_tolerance = new QPushButton(tr("It Is Close: See the Errors…")));
    m_tolerance->setToolTip(tr("Shows how large the errors are, and offers a tolerance"));
    connect(m_tolerance, &QPushButton::clicked, this, [this] {
        offerTolerance(m_context.document, *m_context.runs.lastRun(), m_tolerance->property("check").toUInt(),
                       window());
    });
    layout->addLayout(figures);
    for (Message* message : {m_rates, m_basis, m_warnings})
        layout->addWidget(message);

    connect(&context.runs, &RunController::finished, this, &RunSummary::refresh);
    connect(&context.runs, &RunController::busyChanged, this, &RunSummary::refresh);
    connect(&context.runs, &RunController::lastRunChanged, this, &RunSummary::refresh);
    connect(&context.inspection, &InspectionController::inspected, this, &RunSummary::refresh);
    connect(&context.navigation, &Navigation::currentLaunchChanged, this, &RunSummary::refresh);
    connect(&context.devices, &DeviceList::ceilingsChanged, this, &RunSummary::refresh);
    connect(&context.devices, &DeviceList::changed, this, &RunSummary::refresh);
    refresh();
}

void RunSummary::refresh()
{
    const DeviceList& devices = m_context.devices;
    const bool hasNoDevice = !devices.current() && !devices.isScanning();
    const auto [text, tone] = hasNoDevice ? std::pair(qt(devices.advice()), Tone::Warning) : outcomeOf(m_context);
    m_outcome->display(text, tone);
    const Report* report = m_context.runs.report();
    m_check->setVisible(report && tone == Tone::Error
                        && (report->outcome.status == Status::Crashed || !report->findings.empty()));
    offerDifferences();
    showTime();
    setVisible(hasNoDevice || m_context.document.isOpen());
}

void RunSummary::offerDifferences()
{
    const FinishedRun* run = m_context.runs.lastRun().get();
    const Status status = m_context.runs.report() ? m_context.runs.report()->outcome.status : Status::Ok;
    const bool areChecksShown = run && (status == Status::Ok || status == Status::Failed);
    const auto checks = areChecksShown ? std::span(run->result.checks) : std::span<const CheckResult>();
    const auto narrow =
        std::ranges::find_if(checks, [](const CheckResult& check) { return check.narrowMiss.has_value(); });
    m_tolerance->setVisible(narrow != checks.end() && !m_context.runs.isLastRunOutdated());
    m_tolerance->setProperty("check", static_cast<uint>(narrow - checks.begin()));
    auto failed = checks.begin();
    for (QPushButton* button : m_differences) {
        failed = std::ranges::find(failed, checks.end(), false, &CheckResult::passed);
        button->setVisible(failed != checks.end());
        if (failed == checks.end())
            continue;
        button->setText(tr("Show the Difference in %1").arg(withoutMnemonics(qt(failed->buffer))));
        button->setToolTip(toolTipOf(qt(describe(*failed))));
        button->setProperty("check", static_cast<uint>(failed++ - checks.begin()));
    }
}

void RunSummary::showTime()
{
    const FinishedRun* run = m_context.runs.lastRun().get();
    const std::size_t launch = m_context.navigation.currentLaunch();
    const Figures figures = run && launch < run->times.size() ? launchFigures(*run, launch) : Figures();
    const bool isEarlier = m_context.runs.isLastRunEarlier();
    QString basis = figures.basis;
    if (const Target* current = m_context.devices.current(); isEarlier && !basis.isEmpty())
        basis += " "
               + (current && current->device.id == run->target.device.id
                      ? tr("From an earlier run.")
                      : tr("From %1.").arg(qt(run->target.device.fullName())));
    if (run && run->result.isHostTimed && !basis.isEmpty())
        basis += " " + tr("Timed on the host, since the device's clock is false.");
    if (const auto& total = run && run->benchmark ? run->benchmark->total : std::nullopt)
        basis += tr("\nAll steps: %1  %2")
                     .arg(qt(describe(total->time)), total->change ? shortChange(*total->change) : QString());
    const Tone plain = isEarlier ? Tone::Muted : Tone::Plain;
    const std::optional<Change>& change = figures.timing.change;
    m_time->display(figures.time, plain);
    m_change->display(change ? shortChange(*change) : QString(),
                      change && !isEarlier && std::ranges::all_of(run->result.checks, &CheckResult::passed)
                          ? toneOf(*change)
                          : Tone::Muted);
    m_change->setToolTip(change ? toolTipOf(tr("Against the baseline: %1").arg(qt(describeChange(figures.timing))))
                                : QString());
    const auto known =
        run && run->benchmark ? recallPeaks(run->benchmark->device, run->benchmark->driver) : std::nullopt;
    m_rates->display(ratesOf(figures.timing, known ? known->peaks : Peaks()), plain);
    m_basis->display(basis.trimmed(), Tone::Muted);

    QStringList warnings;
    for (const std::string& warning : run && run->benchmark ? run->benchmark->warnings : std::vector<std::string>())
        warnings << qt(warning);
    m_warnings->display(warnings.isEmpty() ? QString()
                                           : tr("⚠ %1: see Runs (Alt+9).").arg(qt(plural(warnings.size(), "warning"))),
                        isEarlier ? Tone::Muted : Tone::Warning);
    m_warnings->setToolTip(toolTipOf(warnings.join('\n')));
}

} // namespace kiln

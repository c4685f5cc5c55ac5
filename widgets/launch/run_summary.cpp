#include "widgets/launch/run_summary.h"

#include "core/model/text.h"
#include "core/session/live/session.h"
#include "widgets/common/labels.h"

#include <QBoxLayout>
#include <QPushButton>

namespace kiln {
namespace {

QString duration(std::int64_t nanoseconds)
{
    return qt(formatDuration(static_cast<double>(nanoseconds)));
}

std::pair<QString, Tone> outcomeOf(const Session& session)
{
    const FinishedRun* run = session.lastRun().get();
    const Outcome outcome = session.report() ? session.report()->outcome : Outcome();
    const bool isInvalid = outcome.status == Status::Invalid;
    if (session.isBusy() && (!outcome.ok() || !run) && !session.isLive())
        return {RunSummary::tr("Working…"), Tone::Muted};
    if (outcome.status == Status::Stopped)
        return {qt(outcome.message), Tone::Warning};
    if (isInvalid && outcome.text() == session.problem().text())
        return {RunSummary::tr("Nothing ran: the launch needs the fix shown above."), Tone::Error};
    if (!outcome.ok() && (session.isReportCurrent() || !isInvalid))
        return {qt(isInvalid ? outcome.text() : outcome.message), Tone::Error};
    if (!run)
        return {RunSummary::tr("Press Run (F5) to see the data and the time."), Tone::Muted};
    const auto& checks = run->result.checks;
    if (checks.empty())
        return {};
    const auto failed = std::ranges::count(checks, false, &CheckResult::passed);
    if (failed > 0)
        return {RunSummary::tr("%1 failed").arg(qt(plural(failed, "check"))), Tone::Error};
    return {RunSummary::tr("✓ %1 passed").arg(qt(plural(checks.size(), "check"))),
            session.isLastRunOutdated() ? Tone::Muted : Tone::Good};
}

} // namespace

RunSummary::RunSummary(Session& session, QWidget* parent)
    : QFrame(parent)
    , m_session(session)
    , m_outcome(new Message)
    , m_time(new Message)
    , m_basis(new Message)
{
    setObjectName("summary");
    m_outcome->setObjectName("outcome");
    m_time->setObjectName("time");
    QFont large = font();
    large.setPointSizeF(large.pointSizeF() * 1.6);
    large.setBold(true);
    m_time->setFont(large);

    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(10, 8, 10, 8);
    layout->setSpacing(2);
    layout->addWidget(m_outcome);
    for (QPushButton*& button : m_differences) {
        button = new QPushButton;
        button->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed); // a long name must not widen the panel
        connect(button, &QPushButton::clicked, this,
                [this, button] { emit m_session.checkRequested(button->property("check").toUInt()); });
        layout->addWidget(button);
    }
    layout->addWidget(m_time);
    layout->addWidget(m_basis);

    connect(&session, &Session::finished, this, &RunSummary::refresh);
    connect(&session, &Session::busyChanged, this, &RunSummary::refresh);
    connect(&session, &Session::inspected, this, &RunSummary::refresh);
    connect(&session, &Session::currentLaunchChanged, this, &RunSummary::refresh);
    connect(&session.devices(), &DeviceList::changed, this, &RunSummary::refresh);
    refresh();
}

void RunSummary::refresh()
{
    const DeviceList& devices = m_session.devices();
    const bool hasNoDevice = !devices.current() && !devices.isScanning();
    const auto [text, tone] = hasNoDevice ? std::pair(qt(devices.advice()), Tone::Warning) : outcomeOf(m_session);
    m_outcome->display(text, tone);
    offerDifferences();
    showTime();
    setVisible(hasNoDevice || m_session.document().isOpen());
}

void RunSummary::offerDifferences()
{
    const FinishedRun* run = m_session.lastRun().get();
    const Status status = m_session.report() ? m_session.report()->outcome.status : Status::Ok;
    const bool areChecksShown = run && (status == Status::Ok || status == Status::Failed);
    const auto checks = areChecksShown ? std::span(run->result.checks) : std::span<const CheckResult>();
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
    if (!m_session.lastRun() || m_session.currentLaunch() >= m_session.lastRun()->times.size()) {
        m_time->display({});
        return m_basis->display({});
    }
    const FinishedRun& run = *m_session.lastRun();
    const LaunchTime& time = run.times[m_session.currentLaunch()];
    const QString kernel = qt(run.result.labels[m_session.currentLaunch()].name);
    const bool isOutdated = m_session.isLastRunEarlier();
    QString basis = time.count == 0 ? tr("%1 was not launched: its range or its loop is empty.").arg(kernel)
                  : time.count == 1
                      ? tr("%1, a single sample.").arg(kernel)
                      : tr("%1, the median of %2 launches (%3 to %4).")
                            .arg(kernel, qt(formatCount(time.count)), duration(time.shortest), duration(time.longest));
    if (const Target* current = m_session.devices().current(); isOutdated)
        basis +=
            " "
            + (current && current->device.id == run.target.device.id ? tr("From an earlier run.")
                                                                     : tr("From %1.").arg(qt(run.target.device.name)));
    m_time->display(time.count > 0 ? duration(time.median) : QString(), isOutdated ? Tone::Muted : Tone::Plain);
    m_basis->display(basis, Tone::Muted);
}

} // namespace kiln

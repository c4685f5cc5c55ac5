#include "widgets/launch/run_summary.h"

#include "core/model/text.h"
#include "core/session/live/session.h"
#include "widgets/common/labels.h"

#include <QBoxLayout>

namespace kiln {
namespace {

QString duration(std::int64_t nanoseconds)
{
    return qt(formatDuration(static_cast<double>(nanoseconds)));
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
    for (Message* message : {m_outcome, m_time, m_basis})
        layout->addWidget(message);

    connect(&session, &Session::finished, this, &RunSummary::refresh);
    connect(&session, &Session::started, this, &RunSummary::refresh);
    connect(&session, &Session::inspected, this, &RunSummary::refresh);
    connect(&session, &Session::currentLaunchChanged, this, &RunSummary::refresh);
    connect(&session.devices(), &DeviceList::changed, this, &RunSummary::refresh);
    refresh();
}

void RunSummary::refresh()
{
    const Report* report = m_session.report();
    const FinishedRun* run = m_session.lastRun().get();
    const DeviceList& devices = m_session.devices();
    const bool hasNoDevice = !devices.current() && !devices.isScanning();
    const Status status = report ? report->outcome.status : Status::Ok;
    for (Message* message : {m_outcome, m_time, m_basis})
        message->display({});

    if (hasNoDevice)
        m_outcome->display(qt(devices.advice()), Tone::Warning);
    else if (m_session.isBusy() && (status != Status::Ok || !run) && !m_session.isLive())
        m_outcome->display(tr("Working…"), Tone::Muted);
    else if (status == Status::Stopped)
        m_outcome->display(qt(report->outcome.message), Tone::Warning);
    else if (status == Status::Invalid && report->outcome.text() == m_session.problem().text())
        m_outcome->display(tr("Nothing ran: the launch needs the fix shown above."), Tone::Error);
    else if (status != Status::Ok && (m_session.isReportCurrent() || status != Status::Invalid))
        m_outcome->display(qt(status == Status::Invalid ? report->outcome.text() : report->outcome.message),
                           Tone::Error);
    else if (run && !run->result.checks.empty() && std::ranges::all_of(run->result.checks, &CheckResult::passed))
        m_outcome->display(tr("✓ %1 passed").arg(qt(plural(run->result.checks.size(), "check"))),
                           m_session.isLastRunOutdated() ? Tone::Muted : Tone::Good);
    else if (!run)
        m_outcome->display(tr("Press Run (F5) to see the data and the time."), Tone::Muted);

    if (run)
        showTime();
    setVisible(hasNoDevice || m_session.document().isOpen());
}

void RunSummary::showTime()
{
    const FinishedRun& run = *m_session.lastRun();
    if (m_session.currentLaunch() >= run.times.size())
        return;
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

#include "widgets/window/activity_bar.h"

#include "core/model/text.h"
#include "core/session/run_controller.h"

#include <QProgressBar>

namespace kiln {

ActivityBar::ActivityBar(const Context& context)
    : m_context(context)
    , m_text(new ElidedLabel(Tone::Muted))
    , m_progress(new QProgressBar)
{
    setSizeGripEnabled(false);
    m_text->setContentsMargins(6, 0, 0, 0);
    m_progress->setRange(0, 0);
    m_progress->setFixedSize(120, 10);
    addWidget(m_text, 1);
    addPermanentWidget(m_progress);
    m_progress->hide();

    // Activities too short to read would only flicker, and their painting would hold up the result.
    connect(&m_pace, &QTimer::timeout, this, &ActivityBar::showActivity);
    connect(&m_tick, &QTimer::timeout, this, [this] {
        m_progress->show();
        showActivity();
    });
    connect(&context.runs, &RunController::started, this, [this] {
        m_clock.start();
        m_tick.start(500);
    });
    connect(&context.runs, &RunController::activityChanged, this, [this](const QString& activity) {
        m_activity = activity;
        if (!m_pace.isActive())
            m_pace.start();
    });
    connect(&context.runs, &RunController::busyChanged, this, [this] {
        if (m_context.runs.isBusy())
            return;
        m_tick.stop();
        m_pace.stop();
        m_progress->hide();
        m_text->setText(m_outcome);
        setTone(m_text, m_outcomeTone);
    });
    connect(&context.document, &Document::revised, this, [this] {
        if (std::exchange(m_outcomeTone, Tone::Muted) == Tone::Error && !m_context.runs.isBusy()) {
            m_text->setText(m_outcome = tr("Before the last edit: %1").arg(m_outcome));
            setTone(m_text, m_outcomeTone);
        }
    });
    connect(&context.runs, &RunController::finished, this, &ActivityBar::showOutcome);
    connect(&context.runs, &RunController::concluded, this,
            [this](const Outcome& outcome) { conclude(qt(outcome.message), outcome); });
}

void ActivityBar::showActivity()
{
    const qint64 seconds = m_clock.elapsed() / 1000;
    m_text->setText(m_activity + (m_activity.endsWith('.') ? "" : "…")
                    + (seconds > 0 ? tr(" %1 s. Stop with Shift+F5.").arg(seconds) : QString()));
    setTone(m_text, Tone::Plain);
}

void ActivityBar::showOutcome(Goal goal)
{
    const Report* report = m_context.runs.report();
    const Outcome outcome = report ? report->outcome : Outcome();
    const QString took = report ? qt(formatDuration(static_cast<double>(m_clock.nsecsElapsed()))) : QString();
    conclude(!report             ? QString()
             : !outcome.ok()     ? qt(outcome.message)
             : goal == Goal::Run ? tr("Built and ran in %1.").arg(took)
                                 : tr("Built in %1.").arg(took),
             outcome);
}

void ActivityBar::conclude(const QString& text, const Outcome& outcome)
{
    m_outcome = text.simplified();
    m_outcomeTone = outcome.ok() || outcome.status == Status::Stopped ? Tone::Muted : Tone::Error;
    m_text->setText(m_outcome);
    setTone(m_text, m_outcomeTone);
}

} // namespace kiln

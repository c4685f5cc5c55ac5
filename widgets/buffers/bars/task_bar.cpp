#include "widgets/buffers/bars/task_bar.h"

#include "widgets/common/layouts.h"

#include <QProgressBar>
#include <QToolButton>

namespace kiln {
namespace {

constexpr std::chrono::milliseconds unnoticedWork{300};
constexpr std::chrono::seconds readingTime{5};

} // namespace

TaskBar::TaskBar()
    : m_message(new Message)
    , m_progress(new QProgressBar)
    , m_button(new QToolButton)
{
    m_progress->setAccessibleName(tr("Progress"));
    m_button->setText(tr("Dismiss"));
    m_progress->setFixedSize(90, 8);
    m_progress->setTextVisible(false);
    makeRow(this, {{m_message, 1}, m_progress, m_button}, {6, 0, 2, 0});
    hide();

    connect(&m_timer, &QTimer::timeout, this, [this] { setVisible(isBusy()); });
    connect(m_button, &QToolButton::clicked, this, [this] { isBusy() ? mention(m_failure) : dismiss(); });
}

void TaskBar::start(const QString& activity, const QString& failure)
{
    dismiss();
    m_failure = failure;
    m_message->display(activity, Tone::Muted);
    m_progress->setValue(0);
    m_progress->show();
    m_button->setText(tr("Cancel"));
    m_timer.start(unnoticedWork);
}

void TaskBar::showProgress(double fraction)
{
    m_progress->setValue(qRound(100 * fraction));
}

void TaskBar::remark(const QString& text)
{
    m_message->display(text, Tone::Warning);
    show();
}

void TaskBar::abandon(const QString& reason)
{
    if (isBusy())
        display(m_failure + " " + reason, Tone::Error);
}

void TaskBar::display(const QString& text, Tone tone)
{
    m_task.cancel();
    m_timer.stop();
    m_message->display(text, tone);
    m_progress->hide();
    m_button->setText(tr("Dismiss"));
    show();
}

void TaskBar::mention(const QString& text)
{
    display(text, Tone::Plain);
    m_timer.start(readingTime);
}

void TaskBar::dismiss()
{
    m_task.cancel();
    m_timer.stop();
    hide();
}

} // namespace kiln

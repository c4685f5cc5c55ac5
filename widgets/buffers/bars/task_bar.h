#pragma once

#include "core/session/data_controller.h"
#include "core/session/delay.h"
#include "widgets/common/labels.h"

class QProgressBar;
class QToolButton;

namespace kiln {

/// A row that takes no room until it has a message, or work that lasts long enough to show progress and be cancelled.
class TaskBar : public QWidget
{
public:
    TaskBar();

    /// The reply for a question, whose handle then goes into task(). It replaces the work under way. `failure` is said
    /// before the reason if the work does not reach its end.
    template<typename Answer>
    Reply<Answer> begin(const QString& activity, const QString& failure, std::function<void(Answer)> done)
    {
        start(activity, failure);
        return {[this, done = std::move(done)](Answer answer) {
                    dismiss();
                    done(std::move(answer));
                },
                [this](const Outcome& outcome) { display(m_failure + " " + qt(outcome.text()), Tone::Error); },
                [this](double fraction) { showProgress(fraction); }};
    }
    Task& task() { return m_task; }
    bool isBusy() const { return m_task.isActive(); }
    /// Replaces the text beside the current task.
    void remark(const QString& text);
    /// Ends the work under way, if there is any, and says why.
    void abandon(const QString& reason);

    /// These three cancel the work under way.
    void display(const QString& text, Tone tone);
    /// Shows a success message, which disappears by itself.
    void mention(const QString& text);
    void dismiss();

private:
    void start(const QString& activity, const QString& failure);
    void showProgress(double fraction);

    Message* m_message;
    QProgressBar* m_progress;
    QToolButton* m_button;
    Delay m_timer; ///< until work is shown, or a mention hidden
    QString m_failure;
    Task m_task;
};

} // namespace kiln

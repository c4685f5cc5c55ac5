#pragma once

#include "core/building/report.h"
#include "core/session/delay.h"
#include "widgets/common/controllers.h"
#include "widgets/common/labels.h"

#include <QElapsedTimer>
#include <QStatusBar>

class QProgressBar;

namespace kiln {

/// Says what is going on, with a clock and a progress bar once it takes long, and then how it ended.
class ActivityBar : public QStatusBar
{
    Q_OBJECT

public:
    using Context = Controllers<Document, RunController>;

    explicit ActivityBar(const Context& context);

private:
    void showActivity();
    void showOutcome(Goal goal);
    void conclude(const QString& text, const Outcome& outcome);

    Context m_context;
    ElidedLabel* m_text;
    QProgressBar* m_progress;
    QString m_activity;
    QString m_outcome; ///< of the last build or run, which comes back after other work
    Tone m_outcomeTone = Tone::Muted;
    QElapsedTimer m_clock;
    Delay m_pace{100};
    QTimer m_tick;
};

} // namespace kiln

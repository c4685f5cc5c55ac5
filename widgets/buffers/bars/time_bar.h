#pragma once

#include "core/session/delay.h"

#include <QWidget>

class QSlider;
class QToolButton;

namespace kiln {

class Chart;
class ElidedLabel;
class Message;
class ReplayController;

/// The slider that moves the viewers through a run, and the plot of a figure against the turn.
class TimeBar : public QWidget
{
    Q_OBJECT

public:
    explicit TimeBar(ReplayController& replay);

private:
    void refresh();
    void drawSeries();

    ReplayController& m_replay;
    QWidget *m_travel, *m_plot;
    QToolButton *m_play, *m_stop;
    QSlider* m_slider;
    ElidedLabel *m_moment, *m_title;
    Message* m_problem;
    Chart* m_chart = nullptr; ///< made for the first plot
    Delay m_patience; ///< runs from the start of a replay until it is worth mentioning
    bool m_isSlow = false;
};

} // namespace kiln

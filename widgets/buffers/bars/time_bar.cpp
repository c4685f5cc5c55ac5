#include "widgets/buffers/bars/time_bar.h"

#include "core/session/replay_controller.h"
#include "widgets/common/chart.h"
#include "widgets/common/labels.h"
#include "widgets/common/layouts.h"
#include "widgets/common/style/theme.h"

#include <QSlider>
#include <QToolButton>

namespace kiln {

TimeBar::TimeBar(ReplayController& replay)
    : m_replay(replay)
    , m_travel(new QWidget)
    , m_plot(new QWidget)
    , m_play(new QToolButton)
    , m_stop(new QToolButton)
    , m_slider(new QSlider(Qt::Horizontal))
    , m_moment(new ElidedLabel(Tone::Muted))
    , m_title(new ElidedLabel)
    , m_problem(new Message)
{
    m_slider->setAccessibleName(tr("Moment of the run"));
    m_slider->setToolTip(tr("Shows the buffers after any step and turn"));
    m_stop->setText(tr("Stop Replaying"));
    m_moment->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    m_problem->setContentsMargins(6, 2, 6, 2);
    auto* close = new QToolButton;
    close->setIcon(themedIcon("close"));
    close->setAccessibleName(tr("Close the plot"));
    makeRow(m_travel, {m_play, {m_slider, 1}, {m_moment, 1}}, {4, 2, 6, 2}, 6);
    makeColumn(m_plot, {makeRow(nullptr, {{m_title, 1}, close}, {6, 0, 4, 0})});
    makeColumn(this, {m_plot, m_travel, makeRow(nullptr, {{m_problem, 1}, m_stop})});

    connect(m_slider, &QSlider::valueChanged, this, [this](int position) { m_replay.seek(position); });
    connect(m_play, &QToolButton::clicked, this, [this] { m_replay.setPlaying(!m_replay.isPlaying()); });
    connect(m_stop, &QToolButton::clicked, &replay, &ReplayController::stop);
    connect(close, &QToolButton::clicked, &replay, &ReplayController::closePlot);
    connect(&replay, &ReplayController::changed, this, &TimeBar::refresh);
    connect(&m_patience, &QTimer::timeout, this, [this] {
        m_isSlow = true;
        refresh();
    });
    followTheme(this, [this] { refresh(); });
}

void TimeBar::refresh()
{
    m_isSlow = m_isSlow && m_replay.isBusy();
    if (!m_replay.isBusy())
        m_patience.stop();
    else if (!m_isSlow && !m_patience.isActive())
        m_patience.start(std::chrono::milliseconds(500));
    m_stop->setVisible(m_isSlow);
    m_problem->display(m_isSlow ? tr("Replaying the run…") : qt(m_replay.problem().text()),
                       m_isSlow ? Tone::Muted : Tone::Error);

    const QSignalBlocker quiet(m_slider);
    m_slider->setMaximum(static_cast<int>(m_replay.length()));
    m_slider->setPageStep(std::max(m_slider->maximum() / 10, 1));
    if (!m_slider->isSliderDown())
        m_slider->setValue(static_cast<int>(m_replay.position()));
    m_play->setIcon(themedIcon(m_replay.isPlaying() ? "pause" : "run", &Colors::accent));
    m_play->setAccessibleName(m_replay.isPlaying() ? tr("Pause") : tr("Play"));
    m_play->setToolTip(m_play->accessibleName());
    m_moment->setText(m_replay.canTravel() ? qt(m_replay.moment()) : tr("Run again to go back in time"));
    m_travel->setEnabled(m_replay.canTravel());
    m_travel->setVisible(m_replay.length() > 1);
    m_plot->setVisible(m_replay.series().has_value());
    if (m_replay.series())
        drawSeries();
}

void TimeBar::drawSeries()
{
    if (!m_chart) {
        m_chart = new Chart;
        m_chart->setAccessibleName(tr("Plot against the turn"));
        m_chart->setFixedHeight(7 * fontMetrics().height());
        m_plot->layout()->addWidget(m_chart);
    }
    const TurnSeries& series = *m_replay.series();
    Drawing drawing{.x = {{0, static_cast<double>(series.points.back().turn)}, true},
                    .lines = {{.color = seriesColor(0)}}};
    double low = INFINITY, high = -INFINITY;
    for (const TurnSeries::Point& point : series.points) {
        const bool isFinite = std::isfinite(point.value);
        drawing.lines[0].points.emplace_back(point.turn, isFinite ? point.value : NAN);
        low = isFinite ? std::min(low, point.value) : low;
        high = isFinite ? std::max(high, point.value) : high;
        if (point.position <= m_replay.position())
            drawing.cursor = point.turn;
    }
    const double margin = high > low ? (high - low) / 20 : std::max(std::abs(low) / 20, 1e-30);
    drawing.y.range = low <= high ? Interval{low - margin, high + margin} : Interval{0, 1};
    m_title->setText(qt(series.title));
    m_chart->draw(drawing);
}

} // namespace kiln

#include "widgets/buffers/bars/statistics_bar.h"

#include "core/model/text.h"
#include "widgets/common/style/looks.h"

#include <QComboBox>
#include <QListView>
#include <QStringListModel>

#include <cmath>

namespace kiln {
namespace {

// The delay lets the data be painted first, and avoids a scan for each buffer that the user only steps through.
constexpr std::chrono::milliseconds headStart{25};

} // namespace

StatisticsBar::StatisticsBar(DataController& service)
    : m_service(service)
    , m_description(add(new FigureButton(tr("Type and shape"), {})))
    , m_lanes(add(new QComboBox))
    , m_laneNames(new QStringListModel(this))
    , m_min(add(new FigureButton(tr("Minimum"), tr("min"))))
    , m_max(add(new FigureButton(tr("Maximum"), tr("max"))))
    , m_mean(add(new FigureButton(tr("Mean"), tr("mean"))))
    , m_deviation(add(new FigureButton(tr("Standard deviation"), tr("σ"))))
    , m_nan(add(new FigureButton(tr("NaNs"), tr("NaN"))))
    , m_infinite(add(new FigureButton(tr("Infinities"), tr("inf"))))
    , m_zero(add(new FigureButton(tr("Zeros"), tr("zero"))))
{
    setAccessibleName(tr("Statistics"));
    m_lanes->setAccessibleName(tr("Statistics of"));
    m_lanes->setToolTip(tr("The lane or field that the statistics are of"));
    m_lanes->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    m_lanes->setIconSize({0, 0});
    m_lanes->setModel(m_laneNames);
    static_cast<QListView*>(m_lanes->view())->setUniformItemSizes(true); // a struct may have thousands
    m_delay.setInterval(headStart);

    connect(&m_delay, &QTimer::timeout, this, &StatisticsBar::ask);
    connect(m_description, &FigureButton::clicked, this, &StatisticsBar::typeClicked);
    connect(m_lanes, &QComboBox::activated, this, [this](int index) {
        emit componentChosen(index > 0 ? std::optional<std::uint32_t>(index - 1) : std::nullopt);
    });
    connect(m_min, &FigureButton::clicked, this, [this] { emit firstRequested("== " + m_statistics.min.text()); });
    connect(m_max, &FigureButton::clicked, this, [this] { emit firstRequested("== " + m_statistics.max.text()); });
    connect(m_nan, &FigureButton::clicked, this, [this] { emit firstRequested("nan"); });
    connect(m_infinite, &FigureButton::clicked, this, [this] { emit firstRequested("inf"); });
    connect(m_zero, &FigureButton::clicked, this, [this] { emit firstRequested("0"); });
}

void StatisticsBar::setSource(DataSource source, const BufferLayout& layout, std::optional<std::uint32_t> component)
{
    QStringList names{tr("all")};
    qsizetype longest = 3;
    for (const Component& lane : layout.type.components) {
        names << qt(lane.name);
        longest = std::max(longest, names.back().size());
    }
    if (names != m_laneNames->stringList()) {
        m_laneNames->setStringList(names);
        m_lanes->setMinimumContentsLength(static_cast<int>(std::min<qsizetype>(longest, 14)));
    }
    m_lanes->setCurrentIndex(component ? static_cast<int>(*component) + 1 : 0);
    m_lanes->setHidden(layout.type.components.size() < 2);
    clear();
    m_query = {std::move(source), component};
    m_delay.start();
}

void StatisticsBar::setDescription(const QString& text, Tone tone)
{
    m_description->display(text, tone, tr("Click to read the bytes as another type."));
    arrange();
}

void StatisticsBar::clear()
{
    m_task.cancel();
    m_delay.stop();
    blank("…");
}

void StatisticsBar::blank(const QString& mark)
{
    setProgress(0);
    for (FigureButton* figure : {m_min, m_max, m_mean, m_deviation, m_nan, m_infinite, m_zero})
        figure->displayPending(mark);
    arrange();
}

void StatisticsBar::ask()
{
    const auto fail = [this](const Outcome& outcome) {
        blank("?");
        emit failed(qt(outcome.message));
    };
    m_task = m_service.ask(m_query, {[this](const Statistics& statistics) { display(statistics); }, fail,
                                     [this](double fraction) { setProgress(fraction); }});
}

void StatisticsBar::display(const Statistics& statistics)
{
    m_statistics = statistics;
    setProgress(0);
    const auto showNumber = [](FigureButton* figure, const Number& value, const QString& action = {}) {
        if (std::isnan(value.real()))
            figure->display("–", Tone::Muted); // there are no finite numbers
        else
            figure->display(qt(formatFigure(value)), Tone::Plain, action);
    };
    // A search looks at every lane, so it could stop at an equal number in another.
    const QString goThere = m_query.component ? QString() : tr("Click to go there.");
    showNumber(m_min, statistics.min, goThere);
    showNumber(m_max, statistics.max, goThere);
    showNumber(m_mean, statistics.mean);
    showNumber(m_deviation, statistics.deviation);
    const auto showCount = [](FigureButton* figure, std::uint64_t count, Tone tone) {
        figure->display(qt(formatCount(count)), count > 0 ? tone : Tone::Muted,
                        count > 0 ? tr("Click to go to the buffer's first.") : QString());
    };
    showCount(m_nan, statistics.nan, Tone::Error);
    showCount(m_infinite, statistics.infinite, Tone::Error);
    showCount(m_zero, statistics.zero, Tone::Plain);
    arrange();
}

} // namespace kiln

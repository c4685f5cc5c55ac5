#include "widgets/runs/distribution_view.h"

#include "core/model/text.h"
#include "widgets/common/chart.h"
#include "widgets/common/layouts.h"
#include "widgets/common/style/looks.h"
#include "widgets/common/style/theme.h"
#include "widgets/runs/distribution.h"
#include "widgets/runs/run_text.h"

#include <QComboBox>
#include <QEvent>
#include <QGridLayout>

namespace kiln {
namespace {

using Style = Drawing::Line::Style;

struct Unit
{
    double nanoseconds;
    const char* name;
};

Unit unitFor(double time)
{
    return time >= 1e9 ? Unit{1e9, "s"} : time >= 1e6 ? Unit{1e6, "ms"} : time >= 1e3 ? Unit{1e3, "µs"} : Unit{1, "ns"};
}

Drawing histogramOf(const Distribution& distribution, const Timing& timing, double unit)
{
    const double low = distribution.range.low / unit, width = distribution.binWidth() / unit;
    Drawing drawing{.x = {{low, distribution.range.high / unit}},
                    .bars = {{}, width, colors().kernel},
                    .cursor = timing.time.median / unit};
    Drawing::Line outline{{}, colors().write};
    double highest = 0;
    for (std::size_t bin = 0; bin < distribution.own.size(); ++bin) {
        const double left = low + static_cast<double>(bin) * width;
        drawing.bars.tops.emplace_back(left + width / 2, distribution.own[bin]);
        highest = std::max(highest, distribution.own[bin]);
        if (distribution.baseline.empty())
            continue;
        outline.points.emplace_back(left, distribution.baseline[bin]);
        outline.points.emplace_back(left + width, distribution.baseline[bin]);
        highest = std::max(highest, distribution.baseline[bin]);
    }
    drawing.y.range = {0, highest * 1.05};
    drawing.lines = {outline};
    return drawing;
}

Drawing sequenceOf(const Distribution& distribution, const Timing& timing, double unit)
{
    const auto count = static_cast<double>(std::max<std::uint64_t>(timing.sampleCount, timing.samples.size()));
    Drawing::Line dots{{}, colors().kernel, Style::Dots}, outliers{{}, colors().error, Style::TopMarks};
    for (std::size_t i = 0; i < timing.samples.size(); ++i) {
        const double number = 1 + static_cast<double>(i) * count / static_cast<double>(timing.samples.size());
        (timing.samples[i] < distribution.range.high ? dots : outliers)
            .points.emplace_back(number, timing.samples[i] / unit);
    }
    const double median = timing.time.median / unit;
    return {.x = {{0, count + 1}, true},
            .y = {{distribution.range.low / unit, distribution.range.high / unit}},
            .lines = {dots, outliers, {{{0, median}, {count + 1, median}}, colors().text}}};
}

QString legendKey(const QColor& color, const QString& mark, const QString& text)
{
    return QString("<span style='color:%1'>%2</span>&nbsp;%3").arg(color.name(), mark, text.toHtmlEscaped());
}

} // namespace

DistributionView::DistributionView()
    : m_kernel(new QComboBox)
    , m_legend(new QLabel)
    , m_histogramTitle(new ElidedLabel(Tone::Muted))
    , m_sequenceTitle(new ElidedLabel(Tone::Muted))
    , m_histogram(new Chart)
    , m_sequence(new Chart)
{
    m_kernel->setAccessibleName(tr("Kernel of the distribution"));
    m_kernel->setSizeAdjustPolicy(QComboBox::AdjustToContents);
    m_kernel->setMaximumWidth(200);
    m_legend->setTextFormat(Qt::RichText);
    m_legend->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    m_histogram->setAccessibleName(tr("Histogram of the samples"));
    m_sequence->setAccessibleName(tr("Samples in order"));
    auto* head = makeRow(nullptr, {m_kernel, {m_legend, 1}}, {6, 3, 6, 2}, 8);

    auto* content = new QWidget;
    fillWithBase(content);
    auto* grid = new QGridLayout(content);
    grid->setContentsMargins(0, 0, 0, 2);
    grid->setSpacing(0);
    grid->addLayout(head, 0, 0, 1, 2);
    grid->setRowStretch(1, 1);
    int column = 0;
    for (const auto& [chart, title] : {std::pair(m_histogram, m_histogramTitle), {m_sequence, m_sequenceTitle}}) {
        title->setAlignment(Qt::AlignCenter);
        title->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
        chart->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
        grid->addWidget(chart, 1, column);
        grid->addWidget(title, 2, column);
        grid->setColumnStretch(column++, 1);
    }
    m_stack = new HintStack(content);
    makeColumn(this, {m_stack});

    m_sequence->installEventFilter(this);
    connect(m_kernel, &QComboBox::activated, this, &DistributionView::draw);
}

/// The ticks depend on the size.
bool DistributionView::eventFilter(QObject*, QEvent* event)
{
    if (event->type() == QEvent::Resize)
        QMetaObject::invokeMethod(this, &DistributionView::draw, Qt::QueuedConnection);
    return false;
}

void DistributionView::display(const StoredRun& run, const StoredRun* baseline)
{
    m_run = run;
    m_baseline = baseline ? *baseline : StoredRun();
    QStringList names;
    for (const Timing* timing : timingsOf(*run.record))
        names << nameOf(*timing, *run.record);
    setChoices(m_kernel, names);
    m_kernel->setVisible(names.size() > 1);
    draw();
}

/// Returns no samples if the baseline's were taken in another way, since they would only mislead.
std::vector<double> DistributionView::baselineSamples(const Timing& timing) const
{
    const RunRecord &own = *m_run.record, *other = m_baseline.record.get();
    if (!other || other->timings.device != own.timings.device || other->timings.isCold != own.timings.isCold)
        return {};
    for (const Timing* old : timingsOf(*other)) {
        if (nameOf(*old, *other) == nameOf(timing, own))
            return old->samples;
    }
    return {};
}

void DistributionView::draw()
{
    if (!m_run.record)
        return;
    const auto timings = timingsOf(*m_run.record);
    const Timing* timing = timings.empty() ? nullptr : timings.at(m_kernel->currentIndex());
    if (!timing || timing->samples.empty())
        return m_stack->setHint(tr("Only a benchmark (F6) takes the samples for a distribution."));
    m_stack->setHint({});

    const std::vector<double> others = baselineSamples(*timing);
    const double launches = static_cast<double>(std::max<std::uint64_t>(timing->launches, 1));
    const Distribution distribution =
        distributionOf(timing->samples, others, m_run.record->timings.timerResolution / launches);
    const Unit unit = unitFor(timing->time.median);
    m_histogram->draw(histogramOf(distribution, *timing, unit.nanoseconds));
    m_sequence->draw(sequenceOf(distribution, *timing, unit.nanoseconds));
    m_histogramTitle->setText(tr("% of the samples, by time in %1").arg(unit.name));
    m_sequenceTitle->setText(tr("Time in %1, sample by sample").arg(unit.name));

    QStringList keys{legendKey(colors().kernel, "■", qt(describe(timing->time)))};
    if (!others.empty())
        keys << legendKey(colors().write, "━", tr("run %1, as measured then").arg(m_baseline.number));
    if (distribution.beyond > 0)
        keys << legendKey(colors().error, "▪", tr("%1 off the scale").arg(qt(formatCount(distribution.beyond))));
    m_legend->setText(keys.join("&nbsp;&nbsp; "));
}

} // namespace kiln

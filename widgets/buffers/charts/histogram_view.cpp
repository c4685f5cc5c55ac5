#include "widgets/buffers/charts/histogram_view.h"

#include "core/model/text.h"
#include "widgets/buffers/charts/controls.h"
#include "widgets/buffers/charts/plotter.h"
#include "widgets/buffers/charts/questions.h"
#include "widgets/common/chart.h"
#include "widgets/common/color_map.h"
#include "widgets/common/gestures.h"
#include "widgets/common/labels.h"

#include <QComboBox>
#include <QSpinBox>
#include <QToolButton>

namespace kiln {
namespace {

constexpr int mostBins = 4096;
constexpr double sideMargin = 0.015; // keeps the outer bars off the axes

} // namespace

HistogramView::HistogramView(const Context& context)
    : HistogramView(context, new Chart)
{
}

HistogramView::HistogramView(const Context& context, Chart* chart)
    : ChartView(context, chart)
    , m_chart(chart)
    , m_component(compactBox(tr("Counted numbers")))
    , m_binCount(compactSpinBox(tr("Bins")))
    , m_range(new RangeField(tr("Bin range")))
    , m_log(compactButton(tr("Logarithmic counts")))
{
    m_chart->setAccessibleName(tr("Histogram bars"));
    m_binCount->setRange(0, mostBins);
    m_binCount->setSpecialValueText(tr("auto bins"));
    m_binCount->setSuffix(tr(" bins"));
    m_binCount->setMinimumWidth(m_binCount->sizeHint().width());
    m_binCount->setToolTip(tr("Bins, or 0 for automatic. Integers may get fewer, so that each is equally wide."));
    m_log->setText(tr("Log"));
    m_log->setCheckable(true);
    setControls({m_component, m_binCount, m_range, m_log});

    connect(m_component, &QComboBox::activated, this, &HistogramView::schedule);
    connect(m_binCount, &QSpinBox::valueChanged, this, &HistogramView::schedule);
    connect(m_log, &QToolButton::toggled, this, &HistogramView::schedule);
    const auto range = [this] { return m_range->range().value_or(m_bins.range); };
    connect(&gestures(), &Gestures::zoomed, this, [this, range](double factor, std::optional<QPointF> at) {
        const double about = at ? range().fractionOf(m_window.at(m_chart->fractionAt(*at).x())) : 0.5;
        if (factor < 1 || !m_bins.isWhole || range().halfLength() > 1)
            setRange(range().zoomed(factor, std::clamp(about, 0.0, 1.0)));
    });
    connect(&gestures(), &Gestures::panned, this, [this, range](QPointF by) {
        if (by.x() != 0)
            setRange(range().moved(-by.x() / m_chart->area().width()).divisible());
    });
    connect(&gestures(), &Gestures::stepped, this, [this](QPoint by) {
        const std::int64_t next = m_keyBin ? std::int64_t{*m_keyBin} + by.x() : 0;
        m_keyBin = static_cast<std::uint32_t>(std::clamp<std::int64_t>(next, 0, m_bins.count - 1));
        m_mark.reset();
        schedule();
    });
}

std::optional<std::uint32_t> HistogramView::component() const
{
    const int index = m_component->currentIndex();
    return index > 0 ? std::optional(static_cast<std::uint32_t>(index - 1)) : std::nullopt;
}

bool HistogramView::isInteger() const
{
    const std::vector<Component>& all = viewed().layout.type.components;
    return component() ? !isFloating(all.at(*component()).scalar)
                       : std::ranges::none_of(all, isFloating, &Component::scalar);
}

void HistogramView::setRange(const Interval& range)
{
    m_range->setRange(range);
    m_keyBin.reset();
    schedule();
}

void HistogramView::fit()
{
    m_range->setRange({});
}

void HistogramView::adopt(const ViewedData& old)
{
    const BufferLayout& layout = viewed().layout;
    QStringList names{tr("All")};
    for (std::uint32_t i = 0; i < std::min<std::size_t>(layout.type.components.size(), mostListedComponents); ++i)
        names << componentName(layout, i);
    const bool hasChoice = layout.type.components.size() > 1;
    setChoices(m_component, hasChoice ? names : names.first(1));
    m_component->setVisible(hasChoice);

    // A range that suits a buffer says nothing about its difference.
    const auto isDifference = [](const ViewedData& data) { return data.source.part == DataSource::Part::Difference; };
    if (old.layout.type != layout.type || isDifference(old) != isDifference(viewed())) {
        m_component->setCurrentIndex(layout.type.kind == Type::Kind::Struct && hasChoice ? 1 : 0);
        m_counts.reset();
        fit();
    }
    if (old.layout.shape != layout.shape)
        m_mark.reset();
}

void HistogramView::goTo(Position position)
{
    m_mark = position;
    m_keyBin.reset();
    schedule();
}

void HistogramView::refresh()
{
    if (const auto summary = questions().need(query::Summary{viewed().source, component()}))
        count(*summary);
    draw();
}

void HistogramView::count(const Statistics& summary)
{
    caption().setLegend(notFiniteLegend(summary.nan, summary.infinite));
    const Interval all{summary.min.real(), summary.max.real()};
    if (std::isnan(all.low)) {
        m_counts.reset();
        m_window = {};
        return caption().setNote(tr("No number is finite"));
    }
    const Bins bins =
        chooseBins(m_range->range().value_or(all), static_cast<std::uint32_t>(m_binCount->value()), isInteger());
    // Without padding, a few bars would fill the whole chart.
    m_window = bins.range.padded(bins.count == 1 ? 4 : bins.count < 4 ? 0.5 : sideMargin);
    auto counts =
        questions().need(query::Histogram{viewed().source, component(), bins.range.low, bins.range.high, bins.count});
    if (!counts)
        return;
    m_bins = bins;
    m_counts = std::move(counts);

    QStringList notes;
    if (summary.min.isIdentical(summary.max) && viewed().source.part != DataSource::Part::Difference)
        notes << (summary.nan + summary.infinite > 0 ? tr("Every finite number is %1") : tr("Every number is %1"))
                     .arg(qt(formatFigure(summary.min)));
    if (m_counts->below > 0)
        notes << tr("%1 below").arg(qt(formatCount(m_counts->below)));
    if (m_counts->above > 0)
        notes << tr("%1 above").arg(qt(formatCount(m_counts->above)));
    caption().setNote(notes.join(" · "));
}

void HistogramView::draw()
{
    Drawing drawing{.x = {m_window, m_counts && m_bins.isWhole}};
    double most = 1;
    if (m_counts) {
        drawing.bars = {{}, 2 * (m_bins.range.halfLength() / m_bins.count), seriesColor(0)};
        for (std::uint32_t i = 0; i < m_counts->counts.size(); ++i) {
            drawing.bars.tops.emplace_back(m_bins.bin(i).at(0.5), static_cast<double>(m_counts->counts[i]));
            most = std::max(most, drawing.bars.tops.back().y());
        }
    }
    // A logarithmic axis starts below 1, so that a count of 1 has a height.
    drawing.y = m_log->isChecked() ? Drawing::Axis{{0.4, std::max(most * 1.5, 10.0)}, true, true}
                                   : Drawing::Axis{{0, most * 1.05}, true};

    QString readOut;
    if (const auto reading = m_mark ? readNumber(questions(), viewed(), *m_mark) : std::nullopt) {
        drawing.cursor = reading->value;
        readOut = reading->text;
    }
    double bin = m_keyBin ? *m_keyBin : -1.0;
    if (m_keyBin)
        drawing.cursor = m_bins.bin(*m_keyBin).at(0.5);
    if (const auto pointer = fractionWithin(*m_chart, gestures().pointer()))
        bin = m_bins.range.fractionOf(m_window.at(pointer->x())) * m_bins.count;
    if (m_counts && bin >= 0 && bin < static_cast<double>(m_counts->counts.size())) {
        const auto index = static_cast<std::uint32_t>(bin);
        readOut = m_bins.textOf(index) + ": " + qt(plural(m_counts->counts[index], "number"));
    }
    caption().setReadOut(readOut);
    m_chart->draw(drawing);
}

} // namespace kiln

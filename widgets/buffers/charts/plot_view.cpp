#include "widgets/buffers/charts/plot_view.h"

#include "core/model/text.h"
#include "core/session/run_controller.h"
#include "widgets/buffers/charts/controls.h"
#include "widgets/common/chart.h"
#include "widgets/common/gestures.h"
#include "widgets/common/labels.h"

#include <QComboBox>
#include <QMenu>
#include <QToolButton>

namespace kiln {
namespace {

/// There are no more colours, and each line is a scan of its own.
constexpr std::size_t mostLines = 8;
constexpr std::uint32_t mostOfOtherBuffers = 16;
constexpr double clickReach = 4; // pixels

std::uint32_t listedOf(const BufferLayout& layout, std::uint32_t most = mostListedComponents)
{
    return std::min(static_cast<std::uint32_t>(layout.type.components.size()), most);
}

} // namespace

PlotView::PlotView(const Context& context)
    : PlotView(context, new Chart)
{
}

PlotView::PlotView(const Context& context, Chart* chart)
    : ChartView(context, chart)
    , m_chart(chart)
    , m_lines(compactButton(tr("Lines")))
    , m_y(compactBox(tr("Vertical axis")))
    , m_x(compactBox(tr("Horizontal axis")))
    , m_range(new RangeField(tr("Value range")))
{
    m_chart->setAccessibleName(tr("Plot area"));
    m_lines->setText(tr("Lines") + " ▾");
    m_lines->setToolTip(tr("The lanes or fields to draw, up to %1").arg(mostLines));
    m_x->setToolTip(tr("The index for a line; a lane, a field or another buffer for a scatter plot"));
    setControls({m_lines, m_y, m_x, m_range});

    connect(m_lines, &QToolButton::clicked, this, &PlotView::chooseLines);
    for (QComboBox* axis : {m_x, m_y}) {
        connect(axis, &QComboBox::activated, this, [this, axis] {
            // A lane against itself is only a diagonal.
            if (axis == m_x && m_x->currentIndex() - 1 == m_y->currentIndex())
                m_y->setCurrentIndex((m_y->currentIndex() + 1) % m_y->count());
            m_scatter.reset();
            updateControls();
        });
    }
    connectGestures();
}

void PlotView::connectGestures()
{
    connect(&gestures(), &Gestures::zoomed, this, [this](double factor, std::optional<QPointF> at) {
        QPointF about = at ? m_chart->fractionAt(*at) : QPointF(0.5, 0.5);
        if (const double mark = m_mark ? m_line.fractionOf(m_mark->element) : -1;
            !at && !isScatter() && mark >= 0 && mark <= 1)
            about.setX(mark);
        if (isScatter())
            m_scatter.zoom(factor, about);
        else
            m_line.zoom(factor, about.x());
        schedule();
    });
    connect(&gestures(), &Gestures::panned, this, [this](QPointF by) {
        const QPointF fraction = m_chart->fractionAt({}) - m_chart->fractionAt(by);
        if (isScatter())
            m_scatter.pan(fraction);
        else
            m_line.pan(fraction.x());
        schedule();
    });
    connect(&gestures(), &Gestures::clicked, this, [this](QPointF at) {
        const QPointF reach(clickReach / m_chart->area().width(), clickReach / m_chart->area().height());
        if (const auto fraction = fractionWithin(*m_chart, at); fraction && !isScatter())
            m_line.search(*fraction, reach, [this](Position found) { pick(found); });
        schedule();
    });
    connect(&gestures(), &Gestures::stepped, this, [this](QPoint by) {
        // Going below 0 wraps round to an element that the buffer does not have.
        Position next = m_mark.value_or(Position{m_line.elementAt(0.5), m_shown.front()});
        next.element += m_mark ? static_cast<std::uint64_t>(by.x()) : 0;
        const auto line = std::ranges::find(m_shown, next.component) - m_shown.begin() + by.y();
        next.component =
            m_shown[static_cast<std::size_t>(std::clamp<std::ptrdiff_t>(line, 0, std::ssize(m_shown) - 1))];
        if (next.element < viewed().layout.count()) {
            m_line.reveal(next.element);
            pick(next);
        }
    });
}

bool PlotView::isScatter() const
{
    return m_x->currentIndex() > 0;
}

void PlotView::adopt(const ViewedData& old)
{
    const BufferLayout& layout = viewed().layout;
    const bool isSameShape = old.layout.shape == layout.shape && !m_shown.empty();
    if (old.layout.type.components.size() != layout.type.components.size()) {
        m_shown.clear();
        for (std::uint32_t i = 0; i < listedOf(layout, mostLines); ++i)
            m_shown.push_back(i);
    }
    if (!isSameShape) {
        m_line.reset(layout.count());
        m_mark.reset();
    }
    // A range that suits a buffer says nothing about its difference.
    const auto isDifference = [](const ViewedData& data) { return data.source.part == DataSource::Part::Difference; };
    if (!isSameShape || old.layout.type != layout.type || isDifference(old) != isDifference(viewed())) {
        m_range->setRange({});
        m_scatter.reset();
    }
    listSeries();
    updateControls();
}

void PlotView::listSeries()
{
    m_series.clear();
    const auto add = [&](const DataSource& source, const BufferLayout& layout, std::uint32_t count, bool isOwn) {
        for (std::uint32_t i = 0; i < count; ++i) {
            const Component& component = layout.type.components[i];
            m_series.push_back({isOwn ? componentName(layout, i) : qt(joinPlace(layout.name, component.name)), source,
                                i, !isFloating(component.scalar)});
        }
    };
    add(viewed().source, viewed().layout, listedOf(viewed().layout), true);
    QStringList own, all{tr("by index")};
    for (const Series& series : m_series)
        own << series.name;
    if (const auto& run = context().runs.shownRun()) {
        for (const BufferResult& other : run->result.buffers) {
            if (other.layout.name != viewed().source.buffer && other.layout.count() > 0)
                add({other.layout.name}, other.layout, listedOf(other.layout, mostOfOtherBuffers), false);
        }
    }
    // There is nothing to learn from a scalar against itself.
    for (const Series& series : std::span(m_series).subspan(own.size() == 1 ? 1 : 0))
        all << tr("by %1").arg(series.name);
    for (const auto& [box, items] : {std::pair(m_y, &own), std::pair(m_x, &all)}) {
        const QString chosen = box->currentText();
        setChoices(box, *items);
        if (box->currentText() != chosen) {
            box->setCurrentIndex(static_cast<int>(std::max<qsizetype>(items->indexOf(chosen), 0)));
            m_scatter.reset();
        }
    }
}

void PlotView::chooseLines()
{
    auto* menu = new QMenu(this);
    menu->setAttribute(Qt::WA_DeleteOnClose);
    for (std::uint32_t i = 0; i < listedOf(viewed().layout); ++i) {
        QAction* action = menu->addAction(withoutMnemonics(componentName(viewed().layout, i)));
        action->setCheckable(true);
        action->setChecked(contains(m_shown, i));
        action->setEnabled(m_shown != std::vector{i});
        connect(action, &QAction::toggled, this, [this, i](bool isShown) { showLine(i, isShown); });
    }
    menu->popup(m_lines->mapToGlobal(m_lines->rect().bottomLeft()));
}

void PlotView::showLine(std::uint32_t component, bool isShown)
{
    if (component >= viewed().layout.type.components.size() || contains(m_shown, component) == isShown)
        return;
    if (isShown && m_shown.size() == mostLines)
        m_shown.erase(m_shown.begin());
    if (isShown)
        m_shown.push_back(component);
    else if (m_shown.size() > 1)
        std::erase(m_shown, component);
    schedule();
}

void PlotView::updateControls()
{
    m_lines->setVisible(!isScatter() && m_y->count() > 1);
    m_y->setVisible(isScatter() && m_y->count() > 1);
    m_range->setVisible(!isScatter());
    schedule();
}

void PlotView::refresh()
{
    const PlotRound round{viewed(), questions(), *m_chart, caption(), fractionWithin(*m_chart, gestures().pointer()),
                          m_mark};
    if (!isScatter())
        return m_line.refresh(round, m_shown, m_range->range());
    const int x = m_x->currentIndex() - (m_y->count() > 1 ? 1 : 0);
    m_scatter.refresh(round, m_series.at(static_cast<std::size_t>(x)),
                      m_series.at(static_cast<std::size_t>(m_y->currentIndex())));
}

void PlotView::fit()
{
    if (isScatter())
        m_scatter.fit();
    else
        m_line.fit();
}

void PlotView::goTo(Position position)
{
    if (!hasNumbers() || position.element >= viewed().layout.count())
        return;
    m_mark = position;
    showLine(position.component, true);
    m_line.reveal(position.element);
    schedule();
}

void PlotView::pick(Position position)
{
    m_mark = position;
    gestures().forgetPointer();
    schedule();
    emit picked(position);
}

} // namespace kiln

#include "widgets/buffers/buffer_page.h"

#include "core/session/run_controller.h"
#include "widgets/buffers/charts/histogram_view.h"
#include "widgets/buffers/charts/image_view.h"
#include "widgets/buffers/charts/plot_view.h"
#include "widgets/buffers/references.h"
#include "widgets/buffers/table/table_view.h"
#include "widgets/buffers/view/positions.h"
#include "widgets/common/labels.h"

namespace kiln {

BufferPage::BufferPage(const Context& context, TaskBar& tasks)
    : m_context(context)
    , m_tasks(tasks)
{
}

void BufferPage::display(const BufferResult& buffer)
{
    const std::shared_ptr<const FinishedRun>& run = m_context.runs.shownRun();
    m_source = {.buffer = buffer.layout.name, .as = m_settings.as};
    takeLayout(layoutOf(m_source, buffer.layout));
    m_kind = m_settings.view.value_or(fittingView(m_layout));
    m_reference.reset();
    const Outcome outcome = attempt([&] {
        if (m_settings.reference)
            m_reference = resolveReference(run->result, buffer, *m_settings.reference);
    });
    m_referenceProblem = qt(outcome.message);

    Entry& current = entry();
    setCurrentWidget(current.view);
    DataSource shown = m_source;
    shown.part = part().value_or(DataSource::Part::Contents);
    if (shown.part != DataSource::Part::Contents)
        shown.reference = m_reference.value();
    if (current.run.lock() != run || current.source != shown) {
        current.run = run;
        current.source = shown;
        current.view->setData(
            {shown, layoutOf(shown, buffer.layout), shown.part == DataSource::Part::Contents ? buffer.head : Bytes()});
    }
    if (m_kind == ViewKind::Table) {
        table()->setFormat(m_settings.format);
        table()->setComparisonTarget(
            m_reference ? std::optional(ComparisonTarget{*m_reference, toleranceFor(*run->workspace, *m_reference)})
                        : std::nullopt);
    }
    if (m_position && current.position != m_position)
        goTo(*m_position);
}

/// Under another type or shape, the position keeps its byte offset.
void BufferPage::takeLayout(BufferLayout layout)
{
    if (layout == m_layout)
        return;
    if (m_position) {
        const std::uint64_t offset = byteOffsetOf(m_layout, *m_position);
        m_position = offset < layout.bytes() ? std::optional(positionOfByte(layout, offset)) : std::nullopt;
    }
    if (layout.type != m_layout.type)
        m_settings.component.reset();
    for (Entry& other : m_entries)
        other.position.reset();
    m_layout = std::move(layout);
}

std::optional<DataSource::Part> BufferPage::part() const
{
    return m_reference && !table() ? std::optional(m_settings.part) : std::nullopt;
}

TableView* BufferPage::table() const
{
    return dynamic_cast<TableView*>(currentWidget());
}

void BufferPage::goTo(Position position)
{
    m_position = entry().position = position;
    entry().view->goTo(position);
    emit moved();
}

BufferPage::Entry& BufferPage::entry()
{
    Entry& current = m_entries.at(static_cast<std::size_t>(m_kind));
    if (current.view)
        return current;
    current.view = makeView();
    addWidget(current.view);
    connect(current.view, &BufferView::failed, this, &BufferPage::failed);
    connect(current.view, &BufferView::picked, this, [this, &current](Position position) {
        m_position = current.position = position;
        emit moved();
    });
    return current;
}

BufferView* BufferPage::makeView()
{
    switch (m_kind) {
    case ViewKind::Image: return new ImageView(m_context);
    case ViewKind::Plot: return new PlotView(m_context);
    case ViewKind::Histogram: return new HistogramView(m_context);
    case ViewKind::Hex: return new TableView(TableView::Style::Dump, m_context.data, m_tasks);
    default: return new TableView(TableView::Style::Numbers, m_context.data, m_tasks);
    }
}

} // namespace kiln

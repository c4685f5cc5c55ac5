#include "widgets/buffers/table/table_view.h"

#include "core/model/text.h"
#include "widgets/buffers/bars/task_bar.h"
#include "widgets/buffers/table/buffer_table.h"
#include "widgets/buffers/view/positions.h"
#include "widgets/common/layouts.h"

#include <QClipboard>
#include <QGuiApplication>
#include <QScrollBar>

namespace kiln {

TableView::TableView(Style style, DataController& service, TaskBar& tasks)
    : m_style(style)
    , m_service(service)
    , m_tasks(tasks)
    , m_model(new BufferModel(service, this))
{
    auto* bar = new QScrollBar(Qt::Vertical, this);
    bar->setAccessibleName(tr("Rows"));
    m_table = new BufferTable(*m_model, *bar);
    m_table->setAccessibleName(style == Style::Dump ? tr("Buffer bytes") : tr("Buffer contents"));
    setFocusProxy(m_table);

    makeRow(this, {m_table, bar}, {}, 0);

    connect(m_model, &BufferModel::readFailed, this, &BufferView::failed);
    connect(m_table, &BufferTable::copyRequested, this, &TableView::copy);
    connect(m_table, &BufferTable::picked, this, [this](Position position) {
        emit picked(m_style == Style::Dump ? positionOfByte(m_dumped, position.element) : position);
    });
}

void TableView::setData(const ViewedData& data)
{
    if (m_style == Style::Numbers)
        return m_model->setSource(data.source, TableShape(data.layout), data.head);
    m_dumped = data.layout;
    DataSource bytes = data.source;
    bytes.as = vectorType(Scalar::UChar);
    m_model->setSource(bytes, TableShape::dump(data.layout.name, data.layout.bytes()), data.head);
}

void TableView::goTo(Position position)
{
    m_table->goTo(m_style == Style::Dump ? Position{byteOffsetOf(m_dumped, position)} : position);
}

void TableView::copy()
{
    const TableShape& shape = m_model->shape();
    if (shape.rows() == 0)
        return;
    CellRange range = m_table->selection();
    range.left %= shape.columns(); // a dump's text stands for its row's bytes
    range.right = std::min(range.right, shape.columns() - 1);
    const auto done = [&tasks = m_tasks](const CopiedCells& copied) {
        QGuiApplication::clipboard()->setText(qt(copied.text));
        if (copied.isCut)
            tasks.display(tr("Copied only the first %1: the limit is %2. Save to a CSV file to get them all.")
                              .arg(qt(plural(copied.count, "number")), qt(formatCount(mostCopiedCells))),
                          Tone::Warning);
        else
            tasks.mention(tr("Copied %1.").arg(qt(plural(copied.count, "number"))));
    };
    const auto reply = m_tasks.begin<CopiedCells>(tr("Copying…"), tr("Nothing was copied."), done);
    copyCells(m_service, m_model->source(), shape, m_model->format(), range, reply, m_tasks.task());
}

} // namespace kiln

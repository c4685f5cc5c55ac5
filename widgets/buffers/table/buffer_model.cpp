#include "widgets/buffers/table/buffer_model.h"

#include "core/data/compare.h"
#include "widgets/buffers/view/positions.h"
#include "widgets/common/labels.h"

#include <cmath>
#include <cstring>

namespace kiln {
namespace {

QString placeholderOf(const ElementPages& pages)
{
    return pages.hasFailed() ? QStringLiteral("?") : QStringLiteral("…");
}

bool isWithinTolerance(const Tolerance& tolerance, Scalar scalar, const std::byte* actual, const std::byte* expected)
{
    CheckResult result;
    compare(vectorType(scalar), {actual, scalarSize(scalar)}, {expected, scalarSize(scalar)}, tolerance, result);
    return result.passed();
}

} // namespace

BufferModel::BufferModel(DataController& service, QObject* parent)
    : QAbstractTableModel(parent)
    , m_contents(service, [this](const Outcome& outcome) { takePage(outcome); })
    , m_reference(service, [this](const Outcome& outcome) { takePage(outcome); })
{
    connect(&m_patience, &QTimer::timeout, this, &BufferModel::announceCells);
}

void BufferModel::setSource(const DataSource& source, TableShape shape, Bytes head)
{
    const bool isSame = shape.layout() == m_shape.layout();
    if (!isSame) {
        beginResetModel();
        m_shape = std::move(shape);
        m_base = 0;
    }
    m_contents.reset(source, m_shape.layout().type.size, std::move(head));
    resetReference();
    if (isSame)
        announceCells();
    else
        endResetModel();
}

void BufferModel::setFormat(NumberFormat format)
{
    if (std::exchange(m_format, format) == format)
        return;
    emit cellSizeChanged();
    announceCells();
}

void BufferModel::setComparisonTarget(const std::optional<ComparisonTarget>& comparisonTarget)
{
    const std::optional<ComparisonTarget> old = std::exchange(m_comparisonTarget, comparisonTarget);
    if (old.has_value() != comparisonTarget.has_value())
        emit cellSizeChanged();
    if (comparisonTarget && (!old || old->reference != comparisonTarget->reference))
        resetReference();
    if (old || comparisonTarget)
        announceCells();
}

void BufferModel::resetReference()
{
    if (m_comparisonTarget)
        m_reference.reset({source().buffer, DataSource::Part::Reference, m_comparisonTarget->reference},
                          m_shape.layout().type.size);
}

void BufferModel::setBaseRow(std::uint64_t row)
{
    row = std::min(row, m_shape.rows() - static_cast<std::uint64_t>(rowCount()));
    if (std::exchange(m_base, row) == row)
        return;
    emit headerDataChanged(Qt::Vertical, 0, rowCount() - 1);
    announceCells();
}

void BufferModel::dropAwaitedPages()
{
    m_contents.dropAwaited();
    m_reference.dropAwaited();
}

void BufferModel::dropPages()
{
    m_contents.clear();
    m_reference.clear();
}

void BufferModel::takePage(const Outcome& outcome)
{
    if (!outcome.ok())
        emit readFailed(qt(outcome.message));
    // Each row in sight may have a page of its own, and painting after every one would delay the last.
    if (!m_contents.isAwaiting() && !m_reference.isAwaiting()) {
        m_patience.stop();
        announceCells();
    } else if (!m_patience.isActive()) {
        m_patience.start();
    }
}

void BufferModel::announceCells()
{
    if (rowCount() > 0)
        emit dataChanged(index(0, 0), index(rowCount() - 1, columnCount() - 1));
}

int BufferModel::rowCount(const QModelIndex& parent) const
{
    return parent.isValid() ? 0 : static_cast<int>(std::min<std::uint64_t>(m_shape.rows(), windowRows));
}

int BufferModel::columnCount(const QModelIndex& parent) const
{
    return parent.isValid() ? 0 : m_shape.columns() + (m_shape.isDump() ? 1 : 0);
}

int BufferModel::columnWidth(int column) const
{
    if (column == m_shape.columns())
        return column + 1;
    const Type& type = m_shape.layout().type;
    return static_cast<int>(std::max(cellWidth(type, type.components[column % type.components.size()], format()),
                                     m_shape.columnTitle(column).size()));
}

BufferModel::Content BufferModel::contentAt(const QModelIndex& index) const
{
    if (index.column() == m_shape.columns())
        return textOfRow(m_base + index.row());
    const auto [element, component] = m_shape.cellAt(m_base + index.row(), index.column());
    if (!component)
        return {};
    const std::byte* actual = m_contents.find(element);
    const std::byte* expected = m_comparisonTarget ? m_reference.find(element) : nullptr;
    if (!actual)
        return {placeholderOf(m_contents)};

    const Type& type = m_shape.layout().type;
    const auto [offset, scalar] = std::pair(component->offset, component->scalar);
    const double value = loadScalar(scalar, actual + offset).real();
    using enum Content::Kind;
    Content content{qt(cellText(type, *component, actual, format())), !std::isfinite(value) ? NotFinite
                                                                      : value == 0          ? Faint
                                                                                            : Plain};
    if (m_comparisonTarget && !expected) {
        content.reference = placeholderOf(m_reference);
    } else if (expected && std::memcmp(actual + offset, expected + offset, scalarSize(scalar)) != 0) {
        content.reference = qt(cellText(type, *component, expected, format()));
        content.differs = !isWithinTolerance(m_comparisonTarget->tolerance, scalar, actual + offset, expected + offset);
    }
    return content;
}

BufferModel::Content BufferModel::textOfRow(std::uint64_t row) const
{
    QString text(m_shape.columns(), ' ');
    for (int column = 0; column < m_shape.columns(); ++column) {
        const auto [element, component] = m_shape.cellAt(row, column);
        if (!component)
            break;
        const std::byte* byte = m_contents.find(element);
        if (!byte)
            return {placeholderOf(m_contents)};
        const auto code = static_cast<char16_t>(*byte);
        text[column] = code >= u' ' && code <= u'~' ? code : u'.';
    }
    return {text, Content::Kind::Plain};
}

QString BufferModel::explain(const QModelIndex& index) const
{
    const auto [element, component] = m_shape.cellAt(m_base + index.row(), index.column());
    if (!component || index.column() == m_shape.columns())
        return {};
    const BufferLayout& layout = m_shape.layout();
    const Position position{element, static_cast<std::uint32_t>(component - layout.type.components.data())};
    const Content content = contentAt(index);
    QString text = qt(formatPosition(layout, position)) + " = " + content.text;
    if (content.reference.isEmpty())
        return text;
    return (content.differs ? tr("%1, which differs from %2") : tr("%1, which counts as %2"))
        .arg(text, content.reference);
}

QVariant BufferModel::data(const QModelIndex& index, int role) const
{
    if (!index.isValid())
        return {};
    switch (role) {
    case Qt::DisplayRole: return contentAt(index).text;
    case Qt::ToolTipRole: return toolTipOf(explain(index));
    case Qt::AccessibleDescriptionRole: return explain(index);
    default: return {};
    }
}

QVariant BufferModel::headerData(int section, Qt::Orientation orientation, int role) const
{
    if (role == Qt::TextAlignmentRole)
        return QVariant::fromValue(Qt::AlignRight | Qt::AlignVCenter);
    if (role != Qt::DisplayRole || section < 0 || rowCount() == 0)
        return {};
    if (orientation == Qt::Vertical)
        return qt(m_shape.rowTitle(m_base + section));
    return section == m_shape.columns() ? tr("text") : qt(m_shape.columnTitle(section));
}

} // namespace kiln

#include "widgets/buffers/buffer_model.h"

#include "core/session/live/session.h"
#include "widgets/common/labels.h"
#include "widgets/common/theme.h"

#include <cmath>

namespace kiln {
namespace {

constexpr std::size_t pageBytes = std::size_t{16} << 10;
constexpr std::size_t mostPages = 1024;

} // namespace

BufferModel::BufferModel(Session& session, QObject* parent)
    : QAbstractTableModel(parent)
    , m_session(session)
{
}

void BufferModel::setBuffer(const BufferResult& buffer)
{
    const bool isSame = buffer.layout == m_shape.layout();
    if (!isSame) {
        beginResetModel();
        m_shape = TableShape(buffer.layout);
        m_base = 0;
    }
    ++m_generation;
    m_pages.clear();
    m_pageElements = std::max<std::size_t>(pageBytes / buffer.layout.type.size, 1);
    const std::size_t size = m_pageElements * buffer.layout.type.size;
    for (std::size_t at = 0; at < buffer.head.size(); at += size) {
        const auto page = std::span(buffer.head).subspan(at, std::min(size, buffer.head.size() - at));
        if (page.size() == size || buffer.head.size() == buffer.layout.bytes())
            m_pages[at / size].assign(page.begin(), page.end());
    }
    if (isSame)
        announceCells();
    else
        endResetModel();
}

void BufferModel::setBaseRow(std::uint64_t row)
{
    m_base = std::min(row, m_shape.rows() - static_cast<std::uint64_t>(rowCount()));
    emit headerDataChanged(Qt::Vertical, 0, rowCount() - 1);
    announceCells();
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
    return parent.isValid() ? 0 : m_shape.columns();
}

const std::byte* BufferModel::find(std::uint64_t element) const
{
    const auto page = m_pages.find(element / m_pageElements);
    if (page == m_pages.end()) {
        const_cast<BufferModel*>(this)->fetch(element / m_pageElements);
        return nullptr;
    }
    const std::size_t size = m_shape.layout().type.size;
    const std::size_t offset = element % m_pageElements * size;
    return offset + size <= page->second.size() ? &page->second[offset] : nullptr;
}

void BufferModel::fetch(std::uint64_t page)
{
    if (m_pages.size() >= mostPages)
        m_pages.clear();
    m_pages[page];
    m_session.readBuffer(m_shape.layout().name, page * m_pageElements, m_pageElements, this,
                         [this, page, generation = m_generation](Bytes bytes, const Outcome& outcome) {
                             if (generation != m_generation)
                                 return;
                             if (!outcome.ok())
                                 return emit readFailed(qt(outcome.message));
                             m_pages[page] = std::move(bytes);
                             announceCells();
                         });
}

QVariant BufferModel::data(const QModelIndex& index, int role) const
{
    if (role == Qt::TextAlignmentRole)
        return QVariant::fromValue(Qt::AlignRight | Qt::AlignVCenter);
    if (!index.isValid() || (role != Qt::DisplayRole && role != Qt::ForegroundRole && role != Qt::ToolTipRole))
        return {};
    const auto [element, component] = m_shape.cellAt(m_base + index.row(), index.column());
    const std::byte* bytes = component ? find(element) : nullptr;
    if (!bytes)
        return component && role == Qt::DisplayRole ? QString("…") : QVariant();
    if (role == Qt::ToolTipRole)
        return toolTipOf(qt(
            fmt::format("{}[{}] = {}", m_shape.layout().name, element, formatElement(m_shape.layout().type, bytes))));
    if (role == Qt::DisplayRole)
        return qt(formatScalar(component->scalar, bytes + component->offset));
    const double value = loadScalar(component->scalar, bytes + component->offset).real();
    return !std::isfinite(value) ? colors().error : value == 0 ? colors().muted : colors().text;
}

QVariant BufferModel::headerData(int section, Qt::Orientation orientation, int role) const
{
    if (role == Qt::TextAlignmentRole)
        return QVariant::fromValue(Qt::AlignRight | Qt::AlignVCenter);
    if (role != Qt::DisplayRole || section < 0 || rowCount() == 0)
        return {};
    return qt(orientation == Qt::Horizontal ? m_shape.columnTitle(section) : m_shape.rowTitle(m_base + section));
}

} // namespace kiln

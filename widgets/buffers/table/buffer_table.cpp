#include "widgets/buffers/table/buffer_table.h"

#include "widgets/buffers/table/buffer_model.h"
#include "widgets/buffers/table/cell_painter.h"
#include "widgets/common/labels.h"
#include "widgets/common/style/theme.h"

#include <QHeaderView>
#include <QKeyEvent>
#include <QScopedValueRollback>
#include <QScrollBar>

namespace kiln {
namespace {

constexpr std::uint64_t mostSteps = 1 << 30; // of the scroll bar, whose values are ints
constexpr int mostFittedColumns = 4096; // beyond these, all are as wide as the widest

std::uint64_t scaled(std::uint64_t value, std::uint64_t from, std::uint64_t to)
{
    return from == 0 ? 0 : static_cast<std::uint64_t>(Int128{value} * to / from);
}

} // namespace

BufferTable::BufferTable(BufferModel& model, QScrollBar& bar)
    : m_model(model)
    , m_bar(bar)
{
    setModel(&model);
    setProperty("copiesItself", true);
    setItemDelegate(new CellPainter(
        model,
        [this](const QModelIndex& index) {
            const auto [row, column] = placeOf(index);
            const auto [top, bottom, left, right] = selection();
            return m_cursor && row >= top && row <= bottom && column >= left && column <= right;
        },
        this));
    setFont(codeFont());
    setTabKeyNavigation(false);
    setWordWrap(false);
    setSelectionMode(QAbstractItemView::NoSelection);
    setVerticalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    setVerticalScrollMode(QAbstractItemView::ScrollPerItem);
    for (QHeaderView* header : {horizontalHeader(), verticalHeader()}) {
        header->setHighlightSections(false);
        header->setMinimumSectionSize(1);
    }
    verticalHeader()->setSectionResizeMode(QHeaderView::Fixed);

    connect(&bar, &QScrollBar::valueChanged, this, [this](int value) {
        if (m_isScrolling)
            return;
        m_followsCursor = false;
        scrollToRow(scaled(value, m_bar.maximum(), lastTopRow()));
    });
    connect(verticalScrollBar(), &QScrollBar::valueChanged, this, &BufferTable::followView);
    connect(verticalScrollBar(), &QScrollBar::rangeChanged, this, &BufferTable::followView);
    // Cells at the edges are drawn differently, so scrolling cannot just move their pixels.
    connect(horizontalScrollBar(), &QScrollBar::valueChanged, viewport(), qOverload<>(&QWidget::update));
    connect(horizontalScrollBar(), &QScrollBar::actionTriggered, this, [this] { m_followsCursor = false; });
    connect(&model, &BufferModel::modelReset, this, &BufferTable::takeLayout);
    connect(&model, &BufferModel::cellSizeChanged, this, &BufferTable::fitCells);
    connect(horizontalHeader(), &QHeaderView::sectionPressed, this, [this](int column) {
        if (m_model.rowCount() > 0)
            select({m_model.shape().rows() - 1, column}, {0, column});
    });
    connect(verticalHeader(), &QHeaderView::sectionPressed, this, [this](int row) {
        select({m_model.baseRow() + row, m_model.columnCount() - 1}, {m_model.baseRow() + row, 0});
    });
}

void BufferTable::takeLayout()
{
    m_cursor.reset();
    fitCells();
    horizontalScrollBar()->setValue(0);
    scrollToRow(0);
    followView();
}

void BufferTable::fitCells()
{
    const TableShape& shape = m_model.shape();
    if (shape.rows() == 0)
        return;
    const QFontMetricsF metrics(codeFont());
    const auto widthOf = [&](int column) {
        return qCeil(metrics.horizontalAdvance('0') * m_model.columnWidth(column)) + 2 * CellPainter::margin;
    };
    const int lanes = static_cast<int>(shape.layout().type.components.size());
    int widest = 0;
    for (int column = shape.columns() - lanes; column < shape.columns(); ++column)
        widest = std::max(widest, widthOf(column));
    horizontalHeader()->setDefaultSectionSize(widest);
    if (shape.isDump())
        setColumnWidth(shape.columns(), widthOf(shape.columns()));
    for (int column = 0; lanes > 1 && shape.columns() <= mostFittedColumns && column < shape.columns(); ++column)
        setColumnWidth(column, widthOf(column));
    verticalHeader()->setDefaultSectionSize(qCeil(metrics.height()) * (m_model.isComparing() ? 2 : 1) + 4);
    verticalHeader()->setFixedWidth(qCeil(metrics.horizontalAdvance(qt(shape.rowTitle(shape.rows() - 1)))) + 20);
    setShowGrid(!shape.isDump());
    if (m_followsCursor)
        revealCursor();
}

std::uint64_t BufferTable::topRow() const
{
    return m_model.baseRow() + static_cast<std::uint64_t>(verticalScrollBar()->value());
}

std::uint64_t BufferTable::lastTopRow() const
{
    const int inSight = std::max(m_model.rowCount() - verticalScrollBar()->maximum(), 0);
    return m_model.shape().rows() - static_cast<std::uint64_t>(inSight);
}

void BufferTable::scrollToRow(std::uint64_t row)
{
    const QScopedValueRollback scrolling(m_isScrolling, true);
    if (std::max(row, m_top) - std::min(row, m_top) > static_cast<std::uint64_t>(verticalScrollBar()->pageStep()))
        m_model.dropAwaitedPages();
    m_top = row;
    constexpr std::uint64_t quarter = BufferModel::windowRows / 4;
    const std::uint64_t before = m_model.baseRow();
    if (row < before + quarter || row > before + 3 * quarter)
        m_model.setBaseRow(row - std::min(row, 2 * quarter));
    if (before != m_model.baseRow())
        placeCurrent();
    verticalScrollBar()->setValue(static_cast<int>(row - m_model.baseRow()));
}

void BufferTable::followView()
{
    if (m_isScrolling)
        return;
    scrollToRow(topRow());
    const QScopedValueRollback scrolling(m_isScrolling, true);
    const std::uint64_t steps = std::min(lastTopRow(), mostSteps);
    m_bar.setRange(0, static_cast<int>(steps));
    m_bar.setPageStep(verticalScrollBar()->pageStep());
    m_bar.setValue(static_cast<int>(scaled(topRow(), lastTopRow(), steps)));
    m_bar.setVisible(steps > 0);
}

BufferTable::Place BufferTable::placeOf(const QModelIndex& index) const
{
    return {m_model.baseRow() + index.row(), index.column()};
}

BufferTable::Place BufferTable::placeOf(Position position) const
{
    const auto [row, column] = m_model.shape().placeOf(position.element);
    return {row, column + static_cast<int>(position.component)};
}

/// Makes the cursor the view's current index while it is within the window, without scrolling to it.
void BufferTable::placeCurrent()
{
    const QScopedValueRollback gesture(m_gesture, Gesture::None);
    const std::uint64_t row = m_cursor ? m_cursor->row - m_model.baseRow() : -1; // wraps if it is above the window
    setAutoScroll(false);
    setCurrentIndex(row < BufferModel::windowRows ? m_model.index(static_cast<int>(row), m_cursor->column)
                                                  : QModelIndex());
    setAutoScroll(true);
}

void BufferTable::revealCursor()
{
    if (!m_cursor)
        return;
    m_followsCursor = true;
    updateGeometries();
    const std::uint64_t row = m_cursor->row;
    const auto inSight = static_cast<std::uint64_t>(verticalScrollBar()->pageStep());
    if (row < topRow() || row >= topRow() + inSight)
        scrollToRow(std::min(row - std::min(row, inSight / 3), lastTopRow()));
    followView();
    placeCurrent();
    scrollTo(currentIndex());
}

CellRange BufferTable::selection() const
{
    const Place cursor = m_cursor.value_or(Place());
    const Place anchor = m_cursor ? m_anchor : cursor;
    return {std::min(anchor.row, cursor.row), std::max(anchor.row, cursor.row), std::min(anchor.column, cursor.column),
            std::max(anchor.column, cursor.column)};
}

void BufferTable::select(Place anchor, Place cursor)
{
    m_anchor = anchor;
    m_cursor = cursor;
    m_followsCursor = false;
    placeCurrent();
    viewport()->update();
}

void BufferTable::selectAll()
{
    if (m_model.rowCount() > 0)
        select({m_model.shape().rows() - 1, m_model.columnCount() - 1}, {});
}

void BufferTable::moveCursorTo(Place place, bool extends)
{
    if (!extends || !m_cursor)
        m_anchor = place;
    m_cursor = place;
    viewport()->update();
    const TableShape& shape = m_model.shape();
    const auto [element, component] = shape.cellAt(place.row, place.column % shape.columns());
    if (component)
        emit picked({element, static_cast<std::uint32_t>(component - shape.layout().type.components.data())});
}

void BufferTable::goTo(Position position)
{
    if (position.element >= m_model.shape().layout().count())
        return;
    select(placeOf(position), placeOf(position));
    revealCursor();
}

void BufferTable::currentChanged(const QModelIndex& current, const QModelIndex& previous)
{
    if (m_gesture != Gesture::None && current.isValid())
        moveCursorTo(placeOf(current), m_gesture == Gesture::Extend);
    QTableView::currentChanged(current, previous);
}

void BufferTable::keyPressEvent(QKeyEvent* event)
{
    if (m_model.rowCount() == 0)
        return event->ignore();
    if (event == QKeySequence::Copy)
        return copy();
    if (event == QKeySequence::SelectAll)
        return selectAll();
    if (event->key() < Qt::Key_Home || event->key() > Qt::Key_PageDown)
        return event->ignore(); // the view would search every row for a typed letter
    const bool extends = event->modifiers().testFlag(Qt::ShiftModifier);
    // The view's own keys would stop at the ends of the window.
    if (event->modifiers().testFlag(Qt::ControlModifier) && event->key() <= Qt::Key_End) {
        const BufferLayout& layout = m_model.shape().layout();
        const Position last{layout.count() - 1, static_cast<std::uint32_t>(layout.type.components.size() - 1)};
        moveCursorTo(event->key() == Qt::Key_End ? placeOf(last) : Place(), extends);
        return revealCursor();
    }
    if (m_cursor && (!currentIndex().isValid() || placeOf(currentIndex()) != m_cursor))
        revealCursor();
    const QScopedValueRollback gesture(m_gesture, extends ? Gesture::Extend : Gesture::Move);
    QTableView::keyPressEvent(event);
}

void BufferTable::mousePressEvent(QMouseEvent* event)
{
    const QModelIndex index = indexAt(event->pos());
    const auto [top, bottom, left, right] = selection();
    const bool isRange = top != bottom || left != right; // which a context menu is then for
    if (!index.isValid() || (event->button() != Qt::LeftButton && isRange))
        return;
    moveCursorTo(placeOf(index), event->modifiers().testFlag(Qt::ShiftModifier));
    QTableView::mousePressEvent(event);
}

void BufferTable::mouseMoveEvent(QMouseEvent* event)
{
    const QScopedValueRollback gesture(m_gesture, Gesture::Extend);
    QTableView::mouseMoveEvent(event);
}

void BufferTable::wheelEvent(QWheelEvent* event)
{
    m_followsCursor = false;
    QTableView::wheelEvent(event);
}

void BufferTable::resizeEvent(QResizeEvent* event)
{
    QTableView::resizeEvent(event);
    if (m_followsCursor)
        revealCursor();
}

void BufferTable::hideEvent(QHideEvent* event)
{
    m_model.dropPages();
    QTableView::hideEvent(event);
}

} // namespace kiln

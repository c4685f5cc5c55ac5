#include "widgets/buffers/buffer_table.h"

#include "widgets/buffers/buffer_model.h"
#include "widgets/common/labels.h"
#include "widgets/common/theme.h"

#include <QBoxLayout>
#include <QHeaderView>
#include <QScopedValueRollback>
#include <QScrollBar>
#include <QShortcut>
#include <QTableView>

namespace kiln {
namespace {

constexpr std::uint64_t mostSteps = 1 << 30; // of the scroll bar, whose values are ints

/// Room for a scalar's longest text, in the order of Scalar.
int charactersOf(Scalar scalar)
{
    return std::array{4, 3, 6, 5, 11, 10, 20, 20, 10, 14, 24}.at(static_cast<std::size_t>(scalar));
}

std::uint64_t scaled(std::uint64_t value, std::uint64_t from, std::uint64_t to)
{
    return from == 0 ? 0 : static_cast<std::uint64_t>(Int128{value} * to / from);
}

} // namespace

BufferTable::BufferTable(BufferModel& model, QWidget* parent)
    : QWidget(parent)
    , m_model(model)
    , m_view(new QTableView)
    , m_bar(new QScrollBar(Qt::Vertical))
{
    m_view->setAccessibleName(tr("Buffer contents"));
    m_view->setModel(&model);
    m_view->setFont(codeFont());
    m_view->setWordWrap(false);
    m_view->setTabKeyNavigation(false);
    m_view->setCornerButtonEnabled(false);
    m_view->setSelectionMode(QAbstractItemView::SingleSelection);
    m_view->setVerticalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    m_view->setVerticalScrollMode(QAbstractItemView::ScrollPerItem);
    for (QHeaderView* header : {m_view->horizontalHeader(), m_view->verticalHeader()}) {
        header->setHighlightSections(false);
        header->setMinimumSectionSize(1);
    }
    m_view->verticalHeader()->setSectionResizeMode(QHeaderView::Fixed);
    m_view->verticalHeader()->setDefaultSectionSize(QFontMetrics(codeFont()).height() + 5);

    auto* layout = new QHBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(0);
    layout->addWidget(m_view);
    layout->addWidget(m_bar);

    connect(m_bar, &QScrollBar::valueChanged, this, [this](int value) {
        if (!m_isScrolling)
            scrollTo(scaled(value, m_bar->maximum(), lastTopRow()));
    });
    connect(m_view->verticalScrollBar(), &QScrollBar::valueChanged, this, &BufferTable::followView);
    connect(m_view->verticalScrollBar(), &QScrollBar::rangeChanged, this, &BufferTable::followView);
    connect(&model, &BufferModel::modelReset, this, [this] {
        fitColumns();
        m_view->horizontalScrollBar()->setValue(0);
        scrollTo(0);
        followView();
    });
    // The view's own keys would stop at the ends of the window.
    new QShortcut(
        Qt::CTRL | Qt::Key_Home, this, [this] { goTo(0); }, Qt::WidgetWithChildrenShortcut);
    new QShortcut(
        Qt::CTRL | Qt::Key_End, this, [this] { goTo(m_model.shape().layout().count() - 1); },
        Qt::WidgetWithChildrenShortcut);
}

void BufferTable::fitColumns()
{
    const TableShape& shape = m_model.shape();
    const QFontMetrics metrics(codeFont());
    const int characters = std::max(charactersOf(shape.layout().type.components.front().scalar),
                                    static_cast<int>(shape.columnTitle(shape.columns() - 1).size()));
    m_view->horizontalHeader()->setDefaultSectionSize(metrics.horizontalAdvance(QString(characters, '0')) + 12);
    if (shape.rows() > 0)
        m_view->verticalHeader()->setFixedWidth(metrics.horizontalAdvance(qt(shape.rowTitle(shape.rows() - 1))) + 20);
}

std::uint64_t BufferTable::topRow() const
{
    return m_model.baseRow() + static_cast<std::uint64_t>(m_view->verticalScrollBar()->value());
}

std::uint64_t BufferTable::lastTopRow() const
{
    return m_model.shape().rows()
         - static_cast<std::uint64_t>(m_model.rowCount() - m_view->verticalScrollBar()->maximum());
}

void BufferTable::scrollTo(std::uint64_t row)
{
    const QScopedValueRollback scrolling(m_isScrolling, true);
    constexpr std::uint64_t quarter = BufferModel::windowRows / 4;
    const std::uint64_t before = m_model.baseRow();
    if (row < before + quarter || row > before + 3 * quarter)
        m_model.setBaseRow(row - std::min(row, 2 * quarter));
    if (const QModelIndex current = m_view->currentIndex(); current.isValid() && before != m_model.baseRow()) {
        const std::uint64_t moved = before + current.row() - m_model.baseRow(); // wraps if it is now above the window
        m_view->setCurrentIndex(moved < BufferModel::windowRows ? current.siblingAtRow(static_cast<int>(moved))
                                                                : QModelIndex());
    }
    m_view->verticalScrollBar()->setValue(static_cast<int>(row - m_model.baseRow()));
}

void BufferTable::followView()
{
    if (m_isScrolling)
        return;
    scrollTo(topRow());
    const QScopedValueRollback scrolling(m_isScrolling, true);
    const std::uint64_t steps = std::min(lastTopRow(), mostSteps);
    m_bar->setRange(0, static_cast<int>(steps));
    m_bar->setPageStep(m_view->verticalScrollBar()->pageStep());
    m_bar->setValue(static_cast<int>(scaled(topRow(), lastTopRow(), steps)));
    m_bar->setVisible(steps > 0);
}

void BufferTable::goTo(std::uint64_t element)
{
    if (element >= m_model.shape().layout().count())
        return;
    const auto [row, column] = m_model.shape().placeOf(element);
    scrollTo(std::min(row - std::min<std::uint64_t>(row, 1), lastTopRow()));
    followView();
    m_view->setCurrentIndex(m_model.index(static_cast<int>(row - m_model.baseRow()), column));
    m_view->setFocus();
}

} // namespace kiln

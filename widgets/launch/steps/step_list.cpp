#include "widgets/launch/steps/step_list.h"

#include "core/edits/step_text.h"
#include "core/session/run_controller.h"
#include "widgets/common/labels.h"
#include "widgets/common/style/theme.h"
#include "widgets/launch/steps/step_selection.h"

#include <QApplication>
#include <QMouseEvent>
#include <QPainter>
#include <QScrollBar>

namespace kiln {
namespace {

enum StepListColumn { TitleColumn, OrderingColumn, StepListColumnCount };

} // namespace

StepList::StepList(const Context& context, StepSelection& selection)
    : m_context(context)
    , m_selection(selection)
{
    setAccessibleName(tr("Steps"));
    setColumnCount(StepListColumnCount);
    setHeaderHidden(true);
    setRootIsDecorated(false);
    setItemsExpandable(false);
    setUniformRowHeights(true);
    setAllColumnsShowFocus(true);
    setIndentation(18);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    setContextMenuPolicy(Qt::CustomContextMenu);

    m_dragging.setInterval(std::chrono::milliseconds(80));
    connect(&m_dragging, &QTimer::timeout, this, [this] {
        const int beyond = m_pointer.y() < 0 ? -1 : m_pointer.y() > viewport()->height() ? 1 : 0;
        verticalScrollBar()->setValue(verticalScrollBar()->value() + beyond);
        aim();
    });
    connect(this, &QTreeWidget::currentItemChanged, this, [this](const QTreeWidgetItem* item) {
        if (const auto row = std::ranges::find(m_rows, item, &Row::item); row != m_rows.end())
            m_selection.select(StepPath(row->path));
    });
    connect(&selection, &StepSelection::changed, this, &StepList::refresh);
    connect(&context.runs, &RunController::lastRunChanged, this, &StepList::refresh);
    followTheme(this, [this] { refresh(); });
}

void StepList::showEvent(QShowEvent*)
{
    refresh();
}

void StepList::refresh()
{
    if (isHidden()) // as it is for a lone launch
        return;
    const std::vector<ListedStep> steps = listSteps(m_context.document.workspace());
    const QSignalBlocker quiet(this);
    if (!std::ranges::equal(steps, m_rows, {}, &ListedStep::path, &Row::path))
        makeRows(steps);
    for (std::size_t i = 0; i < steps.size(); ++i) {
        m_rows[i].isLoop = stepsInside(*steps[i].step) != nullptr;
        showStep(steps[i], m_rows[i].item);
    }
    fit();
    const auto row = std::ranges::find(m_rows, m_selection.path(), &Row::path);
    if (row != m_rows.end() && (row->item != currentItem() || !row->item->isSelected()))
        setCurrentItem(row->item);
}

void StepList::makeRows(const std::vector<ListedStep>& steps)
{
    endDrag();
    const int scrolled = verticalScrollBar()->value();
    m_rows.clear();
    clear();
    std::vector<QTreeWidgetItem*> around{invisibleRootItem()};
    for (const ListedStep& listed : steps) {
        around.resize(listed.path.size());
        around.push_back(new QTreeWidgetItem(around.back()));
        m_rows.push_back({listed.path, around.back()});
    }
    expandAll();
    verticalScrollBar()->setValue(scrolled);
}

void StepList::showStep(const ListedStep& listed, QTreeWidgetItem* item) const
{
    const Step& step = *listed.step;
    const std::string place = placeOfStep(listed.path);
    const Outcome& problem = m_selection.problem();
    const bool isAtFault = pathOfStep(problem.place) == listed.path;
    const bool isLastRun = m_context.runs.lastRun() && m_context.runs.lastRun()->lastStep == listed.path
                        && !m_context.runs.isLastRunOutdated();

    QStringList tip{qt(place + ": " + titleOf(step)),
                    qt(orderingOf(step)),
                    qt(step.note),
                    listed.isDisabled ? tr("Disabled") : QString(),
                    isLastRun ? tr("The last run ended here.") : QString(),
                    isAtFault ? qt(problem.message) : QString()};
    tip.removeAll(QString());
    QFont font;
    font.setStrikeOut(listed.isDisabled);
    item->setText(TitleColumn, qt(titleOf(step)));
    item->setText(OrderingColumn, qt(orderingOf(step)));
    item->setFont(TitleColumn, font);
    item->setForeground(TitleColumn, isAtFault ? colors().error : listed.isDisabled ? colors().muted : colors().text);
    item->setForeground(OrderingColumn, colors().muted);
    item->setIcon(TitleColumn, isAtFault   ? themedIcon("error", &Colors::error)
                               : isLastRun ? themedIcon("run-up-to", &Colors::good)
                                           : QIcon());
    for (const int column : {TitleColumn, OrderingColumn})
        item->setToolTip(column, toolTipOf(tip.join('\n')));
}

void StepList::setRoom(int height)
{
    m_room = height;
    fit();
}

void StepList::fit()
{
    const int line = std::max(sizeHintForRow(0), 1);
    setFixedHeight(line * std::min(static_cast<int>(m_rows.size()), std::max(m_room / line, 3)) + 4);
    const bool hasOrdering =
        std::ranges::any_of(m_rows, [](const Row& row) { return !row.item->text(OrderingColumn).isEmpty(); });
    setColumnHidden(OrderingColumn, !hasOrdering);
    setColumnWidth(TitleColumn, std::min(sizeHintForColumn(TitleColumn) + 4, width() * 3 / 5));
}

void StepList::resizeEvent(QResizeEvent* event)
{
    QTreeWidget::resizeEvent(event);
    fit();
    scrollTo(currentIndex());
}

std::optional<StepList::Drop> StepList::dropAt(QPoint point) const
{
    const int y = std::clamp(point.y(), 0, viewport()->height());
    const auto below =
        std::ranges::partition_point(m_rows, [&](const Row& row) { return visualItemRect(row.item).center().y() < y; });
    Drop drop{{0}};
    if (below != m_rows.begin()) {
        // Where loops end, several gaps share a line, and moving sideways chooses among them.
        const Row& above = below[-1];
        const int deepest = static_cast<int>(above.path.size()) + (above.isLoop ? 1 : 0);
        const int shallowest = below == m_rows.end() ? 1 : static_cast<int>(below->path.size());
        const int sideways = qRound((point.x() - m_pressed.value_or(point).x()) / static_cast<double>(indentation()));
        const int depth = std::clamp(static_cast<int>(m_selection.path().size()) + sideways, shallowest, deepest);
        drop = {above.path, visualItemRect(above.item).bottom() + 1};
        drop.gap.resize(static_cast<std::size_t>(depth));
        drop.gap.back() += drop.gap.size() > above.path.size() ? 0 : 1;
    }
    const bool isInItself = drop.gap != m_selection.path() && isWithin(drop.gap, m_selection.path());
    return isInItself ? std::nullopt : std::optional(drop);
}

void StepList::aim()
{
    m_drop = dropAt(m_pointer);
    viewport()->setCursor(m_drop ? Qt::ClosedHandCursor : Qt::ForbiddenCursor);
    viewport()->update();
}

void StepList::endDrag()
{
    m_dragging.stop();
    m_pressed.reset();
    m_drop.reset();
    viewport()->unsetCursor();
    viewport()->update();
}

void StepList::mousePressEvent(QMouseEvent* event)
{
    endDrag();
    if (!itemAt(event->pos()))
        return;
    event->setModifiers(Qt::NoModifier); // Ctrl would leave no step selected
    QTreeWidget::mousePressEvent(event);
    if (event->button() == Qt::LeftButton)
        m_pressed = event->pos();
}

void StepList::mouseMoveEvent(QMouseEvent* event)
{
    if (!m_pressed)
        return;
    m_pointer = event->pos();
    if (!m_dragging.isActive() && (m_pointer - *m_pressed).manhattanLength() >= QApplication::startDragDistance())
        m_dragging.start();
    if (m_dragging.isActive())
        aim();
}

void StepList::mouseReleaseEvent(QMouseEvent* event)
{
    const std::optional<Drop> drop = m_drop;
    endDrag();
    QTreeWidget::mouseReleaseEvent(event);
    if (drop)
        emit dropped(drop->gap);
}

void StepList::keyPressEvent(QKeyEvent* event)
{
    if (event->key() == Qt::Key_Escape && m_pressed)
        endDrag();
    else
        QTreeWidget::keyPressEvent(event);
}

void StepList::paintEvent(QPaintEvent* event)
{
    QTreeWidget::paintEvent(event);
    if (!m_drop)
        return;
    QPainter painter(viewport());
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(QPen(colors().accent, 2));
    painter.setBrush(colors().accent);
    const QPoint start(static_cast<int>(m_drop->gap.size() - 1) * indentation() + 6, std::max(m_drop->y, 1));
    painter.drawLine(start, QPoint(viewport()->width(), start.y()));
    painter.drawEllipse(start, 2, 2);
}

} // namespace kiln

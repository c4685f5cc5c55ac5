#include "widgets/workspace/workspace_panel.h"

#include "core/edits/step_paths.h"
#include "core/edits/step_text.h"
#include "core/model/params.h"
#include "core/model/text.h"
#include "core/model/workspace_text.h"
#include "core/session/inspection_controller.h"
#include "widgets/common/labels.h"
#include "widgets/common/layouts.h"
#include "widgets/common/navigation.h"
#include "widgets/common/style/theme.h"
#include "widgets/common/trees.h"
#include "widgets/workspace/param_dragger.h"

#include <QHeaderView>
#include <QLineEdit>
#include <QMenu>
#include <QScrollBar>
#include <QStyledItemDelegate>
#include <QToolButton>

namespace kiln {
namespace {

constexpr int kindRole = Qt::UserRole, keyRole = Qt::UserRole + 1;
constexpr int guessColumn = 2;

/// Long names tend to differ at their ends, and a value starts with what matters most.
class RowDelegate : public QStyledItemDelegate
{
public:
    using QStyledItemDelegate::QStyledItemDelegate;

    void updateEditorGeometry(QWidget* editor, const QStyleOptionViewItem& option, const QModelIndex&) const override
    {
        QRect room = option.rect; // a column can be as narrow as one letter
        room.setRight(editor->parentWidget()->width() - 1);
        editor->setGeometry(room);
    }

protected:
    void initStyleOption(QStyleOptionViewItem* option, const QModelIndex& index) const override
    {
        QStyledItemDelegate::initStyleOption(option, index);
        option->textElideMode = index.column() == 0 ? Qt::ElideMiddle : Qt::ElideRight;
    }
};

WorkspaceEntry entryOf(const QTreeWidgetItem* item)
{
    if (!item)
        return {};
    return {static_cast<WorkspaceEntry::Kind>(item->data(0, kindRole).toInt()),
            item->data(0, keyRole).toString().toStdString()};
}

} // namespace

WorkspacePanel::WorkspacePanel(const Context& context)
    : m_context(context)
    , m_tree(makeNameValueTree(tr("Workspace")))
    , m_actions(new WorkspaceActions(context, *this))
    , m_problem(new Message)
{
    setAcceptDrops(true); // also while the dock floats
    auto* content = new QWidget;
    makeColumn(content, {{m_tree, 1}, m_problem, makeButtons()});
    m_problem->setContentsMargins(8, 4, 8, 0);
    m_stack = new HintStack(content);
    makeColumn(this, {m_stack});
    m_tree->setColumnCount(3);
    m_tree->setItemDelegate(new RowDelegate(m_tree));
    m_tree->setContextMenuPolicy(Qt::CustomContextMenu);
    QHeaderView* header = m_tree->header();
    header->setStretchLastSection(false);
    header->setMinimumSectionSize(0);
    header->setSectionResizeMode(1, QHeaderView::Stretch);
    header->setSectionResizeMode(guessColumn, QHeaderView::ResizeToContents);

    new ParamDragger(context.document, context.runs, *m_tree, [](const QModelIndex& cell) {
        const QModelIndex first = cell.siblingAtColumn(0);
        const bool isValue = cell.column() == 1 && first.data(kindRole).toInt() == static_cast<int>(Kind::Param);
        return isValue ? first.data(keyRole).toString().toStdString() : std::string();
    });
    connect(m_tree, &QTreeWidget::itemClicked, this, &WorkspacePanel::reveal);
    connect(m_tree, &QTreeWidget::itemActivated, this, &WorkspacePanel::editEntry);
    connect(m_tree, &QTreeWidget::itemChanged, this, &WorkspacePanel::takeTyped);
    connect(m_tree, &QTreeWidget::currentItemChanged, this, [this](const QTreeWidgetItem* item) {
        m_actions->setCurrent(entryOf(item));
        m_problem->display({});
    });
    auto* menu = new QMenu(this);
    m_actions->fillMenu(*menu);
    connect(m_tree, &QWidget::customContextMenuRequested, menu,
            [this, menu](QPoint point) { menu->popup(m_tree->viewport()->mapToGlobal(point)); });
    connect(m_actions, &WorkspaceActions::typingWanted, this,
            [this](bool isName) { m_tree->editItem(m_tree->currentItem(), isName ? 0 : 1); });
    connect(m_tree, &QTreeWidget::itemCollapsed, this, [this](QTreeWidgetItem* item) { m_collapsed << item->text(0); });
    connect(m_tree, &QTreeWidget::itemExpanded, this,
            [this](QTreeWidgetItem* item) { m_collapsed.removeAll(item->text(0)); });
    connect(m_tree->itemDelegate(), &QAbstractItemDelegate::closeEditor, this, &WorkspacePanel::fill,
            Qt::QueuedConnection);
    const auto showHint = [this] {
        m_stack->setHint(
            m_context.document.isOpen() ? QString() : tr("The params, buffers and steps of an open file appear here."));
    };
    connect(&context.document, &Document::opened, this, showHint);
    showHint();
    // Queued, since a row's own signal may be what changed the workspace.
    connect(&m_context.document, &Document::workspaceChanged, this, &WorkspacePanel::fill, Qt::QueuedConnection);
    connect(&m_context.inspection, &InspectionController::inspected, this, [this] {
        if (m_context.document.dependencies() != m_shownFiles
            || m_context.inspection.problem().text() != m_shownProblem)
            fill();
    });
    followTheme(this, [this] { fill(); });
}

QWidget* WorkspacePanel::makeButtons()
{
    auto* bar = new QWidget;
    auto* layout = makeRow(bar, {}, {4, 2, 4, 2}, 2);
    const auto addButton = [&](const QString& text, const QIcon& icon) {
        auto* button = new QToolButton;
        button->setText(text);
        button->setAccessibleName(tr("%1 an entry").arg(text));
        button->setIcon(icon);
        button->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
        layout->addWidget(button);
        return button;
    };
    QToolButton* add = addButton(tr("Add"), themedIcon("add-entry", &Colors::muted));
    auto* menu = new QMenu(add);
    menu->addActions(m_actions->adding());
    connect(add, &QToolButton::clicked, menu, [=] { menu->popup(add->mapToGlobal(add->rect().bottomLeft())); });
    for (const auto& [text, action] :
         {std::pair{tr("Edit"), m_actions->editing()}, {tr("Remove"), m_actions->removing()}}) {
        QToolButton* button = addButton(text, action->icon());
        button->setEnabled(action->isEnabled());
        connect(action, &QAction::enabledChanged, button, &QWidget::setEnabled);
        connect(button, &QToolButton::clicked, action, &QAction::trigger);
    }
    layout->addStretch();
    return bar;
}

void WorkspacePanel::fill()
{
    if (const auto* editor = m_tree->findChild<QLineEdit*>(); editor && editor->isVisible())
        return; // a value is being typed
    const Workspace& workspace = m_context.document.workspace();
    m_shownFiles = m_context.document.dependencies();
    m_shownProblem = m_context.inspection.problem().text();
    const QSignalBlocker quiet(m_tree);
    const int scrolled = m_tree->verticalScrollBar()->value();
    const WorkspaceEntry entry = entryOf(m_tree->currentItem());
    const QModelIndex current = m_tree->currentIndex();
    const std::pair selected{current.parent().row(), current.row()};
    m_tree->clear();

    QTreeWidgetItem* section = addSection(tr("Params"));
    for (const Param& param : workspace.params)
        addEntry(section, Kind::Param, qt(param.name), "params." + param.name, param.name, param.value, param.guessed);
    section = addSection(tr("Buffers"));
    for (const BufferSpec& buffer : workspace.buffers)
        addEntry(section, Kind::Buffer, qt(buffer.name), "buffers." + buffer.name, buffer.name, describe(buffer),
                 buffer.guessed);
    section = addSection(tr("Queues"));
    for (const QueueSpec& queue : workspace.queues)
        addEntry(section, Kind::Queue, qt(queue.name), "queues." + queue.name, queue.name,
                 queue.isOutOfOrder ? "out of order" : "in order");
    addSteps(addSection(tr("Steps")));
    section = addSection(tr("Checks"));
    for (std::size_t i = 0; i < workspace.checks.size(); ++i)
        addEntry(section, Kind::Check, QString::number(i), "checks" + indexPlace(i), workspace.checks[i].buffer,
                 describe(workspace.checks[i].expect));
    section = addSection(tr("Sources"));
    const auto isCompiled = [&](const std::string& path) {
        return std::ranges::any_of(workspace.programs, [&](const ProgramSpec& program) {
            return m_context.document.resolve(program.spirv + program.binary) == path;
        });
    };
    for (const std::string& path : m_context.document.dependencies()) {
        QTreeWidgetItem* item = addEntry(section, isCompiled(path) ? Kind::None : Kind::Source, qt(path), "",
                                         std::filesystem::path(path).filename(), "");
        item->setFirstColumnSpanned(true);
        item->setToolTip(0, toolTipOf(qt(path)));
    }

    for (int i = 0; i < m_tree->topLevelItemCount(); ++i)
        m_tree->topLevelItem(i)->setHidden(m_tree->topLevelItem(i)->childCount() == 0);
    m_tree->resizeColumnToContents(0);
    m_tree->setColumnWidth(0, std::min(m_tree->columnWidth(0) + 6, m_tree->width() / 2));
    if (entry.kind == Kind::Step) // it may lie in a loop
        m_tree->setCurrentIndex(
            m_tree->model()
                ->match(m_tree->model()->index(0, 0), keyRole, qt(entry.key), 1, Qt::MatchExactly | Qt::MatchRecursive)
                .value(0));
    else if (QTreeWidgetItem* parent = m_tree->topLevelItem(selected.first))
        m_tree->setCurrentItem(parent->child(std::min(selected.second, parent->childCount() - 1)));
    m_actions->setCurrent(entryOf(m_tree->currentItem()));
    m_tree->verticalScrollBar()->setValue(scrolled);
}

QTreeWidgetItem* WorkspacePanel::addSection(const QString& title)
{
    QTreeWidgetItem* section = addHeading(m_tree->invisibleRootItem(), title);
    section->setForeground(0, colors().muted);
    section->setExpanded(!m_collapsed.contains(title));
    return section;
}

QTreeWidgetItem* WorkspacePanel::addEntry(QTreeWidgetItem* parent, Kind kind, const QString& key,
                                          const std::string& place, const std::string& name, const std::string& value,
                                          bool guessed)
{
    QTreeWidgetItem* item = addRow(parent, qt(name), qt(value));
    item->setData(0, kindRole, static_cast<int>(kind));
    item->setData(0, keyRole, key);
    if (kind == Kind::Param || kind == Kind::Buffer || kind == Kind::Queue)
        item->setFlags(item->flags() | Qt::ItemIsEditable);
    if (kind == Kind::Param || kind == Kind::Buffer || kind == Kind::Queue || kind == Kind::Check)
        item->setToolTip(1, toolTipOf(qt(value) + tr("\nDouble-click to edit.")));
    if (kind == Kind::Param && ParamDragger::canDrag(value))
        item->setToolTip(
            1, tr("Double-click to edit, or drag sideways.\nShift takes larger steps, and Ctrl smaller ones."));
    if (guessed) {
        item->setText(guessColumn, tr("guess"));
        item->setForeground(guessColumn, colors().warning);
    }
    if (const Outcome& problem = m_context.inspection.problem();
        !place.empty() && (problem.place + ".").starts_with(place + ".")) {
        item->setIcon(0, themedIcon("error", &Colors::error));
        for (const int column : {0, 1})
            item->setToolTip(column, toolTipOf(qt(problem.message)));
    }
    return item;
}

void WorkspacePanel::addSteps(QTreeWidgetItem* section)
{
    std::vector<QTreeWidgetItem*> around{section};
    for (const ListedStep& listed : listSteps(m_context.document.workspace())) {
        const std::string place = placeOfStep(listed.path);
        const StepText text = describe(*listed.step);
        around.resize(listed.path.size());
        QTreeWidgetItem* item = addEntry(around.back(), Kind::Step, qt(place), place, text.name,
                                         std::string(trimmed(text.detail + " " + orderingOf(*listed.step))));
        item->setExpanded(true);
        around.push_back(item);
        if (listed.isDisabled) {
            QFont font;
            font.setStrikeOut(true);
            item->setFont(0, font);
            for (const int column : {0, 1})
                item->setForeground(column, colors().muted);
        }
    }
}

void WorkspacePanel::reveal(QTreeWidgetItem* item)
{
    const QString key = item->data(0, keyRole).toString();
    switch (static_cast<Kind>(item->data(0, kindRole).toInt())) {
    case Kind::Buffer:
    case Kind::Check: return emit m_context.navigation.bufferRequested(item->text(0).toStdString());
    case Kind::Step: return emit m_context.navigation.stepRequested(pathOfStep(key.toStdString()));
    case Kind::Source: return emit m_context.navigation.sourceRequested(key.toStdString(), 0, 0);
    default: return;
    }
}

void WorkspacePanel::editEntry(QTreeWidgetItem* item)
{
    if (m_actions->editing()->isEnabled())
        m_actions->editing()->trigger();
    else
        reveal(item);
}

void WorkspacePanel::takeTyped(QTreeWidgetItem* item, int column)
{
    const WorkspaceEntry entry = entryOf(item);
    const std::string text = item->text(column).trimmed().toStdString();
    const Outcome outcome = attempt([&] {
        if (column == 0)
            return m_actions->rename(entry, text);
        m_context.document.edit(tr("Edit %1").arg(qt(entry.key)),
                                [&](Workspace& workspace) { setParam(workspace, entry.key, text); });
    });
    m_problem->display(qt(outcome.message), Tone::Error);
}

} // namespace kiln

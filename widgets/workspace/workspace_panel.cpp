#include "widgets/workspace/workspace_panel.h"

#include "core/model/overloaded.h"
#include "core/model/params.h"
#include "core/model/text.h"
#include "core/model/workspace_text.h"
#include "core/session/live/session.h"
#include "widgets/common/buffer_dialog.h"
#include "widgets/common/labels.h"
#include "widgets/common/theme.h"
#include "widgets/common/trees.h"

#include <QBoxLayout>
#include <QHeaderView>
#include <QInputDialog>
#include <QLineEdit>
#include <QScrollBar>

namespace kiln {
namespace {

constexpr int kindRole = Qt::UserRole, keyRole = Qt::UserRole + 1;
constexpr int guessColumn = 2;

} // namespace

WorkspacePanel::WorkspacePanel(Session& session, QWidget* parent)
    : QWidget(parent)
    , m_session(session)
    , m_tree(makeNameValueTree(tr("Workspace")))
    , m_stack(new HintStack(m_tree))
{
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->addWidget(m_stack);
    m_tree->setColumnCount(3);
    m_tree->setTextElideMode(Qt::ElideMiddle); // long names tend to differ at their ends
    QHeaderView* header = m_tree->header();
    header->setStretchLastSection(false);
    header->setMinimumSectionSize(0);
    header->setSectionResizeMode(1, QHeaderView::Stretch);
    header->setSectionResizeMode(guessColumn, QHeaderView::ResizeToContents);

    connect(m_tree, &QTreeWidget::itemClicked, this, &WorkspacePanel::reveal);
    connect(m_tree, &QTreeWidget::itemActivated, this, &WorkspacePanel::editEntry);
    connect(m_tree, &QTreeWidget::itemChanged, this, &WorkspacePanel::takeParam);
    connect(m_tree, &QTreeWidget::itemCollapsed, this, [this](QTreeWidgetItem* item) { m_collapsed << item->text(0); });
    connect(m_tree, &QTreeWidget::itemExpanded, this,
            [this](QTreeWidgetItem* item) { m_collapsed.removeAll(item->text(0)); });
    connect(m_tree->itemDelegate(), &QAbstractItemDelegate::closeEditor, this, &WorkspacePanel::fill,
            Qt::QueuedConnection);
    // Queued, since a row's own signal may be what changed the workspace.
    connect(&session.document(), &Document::workspaceChanged, this, &WorkspacePanel::fill, Qt::QueuedConnection);
    connect(&session, &Session::inspected, this, [this] {
        if (m_session.files() != m_shownFiles || m_session.problem().text() != m_shownProblem)
            fill();
    });
    followTheme(this, [this] { fill(); });
}

void WorkspacePanel::fill()
{
    if (const auto* editor = m_tree->findChild<QLineEdit*>(); editor && editor->isVisible())
        return; // a value is being typed
    const Workspace& workspace = m_session.document().workspace();
    m_stack->setHint(m_session.document().isOpen() ? QString()
                                                   : tr("The params, buffers and steps of an open file appear here."));
    m_shownFiles = m_session.files();
    m_shownProblem = m_session.problem().text();
    const QSignalBlocker quiet(m_tree);
    const int scrolled = m_tree->verticalScrollBar()->value();
    const QModelIndex current = m_tree->currentIndex();
    const std::pair selected{current.parent().row(), current.row()};
    m_tree->clear();

    QTreeWidgetItem* section = addSection(tr("Params"));
    for (const Param& param : workspace.params) {
        QTreeWidgetItem* item = addEntry(section, Kind::Param, qt(param.name), "params." + param.name, param.name,
                                         param.value, param.guessed);
        item->setFlags(item->flags() | Qt::ItemIsEditable);
    }
    section = addSection(tr("Buffers"));
    for (const BufferSpec& buffer : workspace.buffers)
        addEntry(section, Kind::Buffer, qt(buffer.name), "buffers." + buffer.name, buffer.name, describe(buffer),
                 buffer.guessed);
    int launches = 0;
    addSteps(addSection(tr("Steps")), workspace.steps, "", launches);
    section = addSection(tr("Checks"));
    for (std::size_t i = 0; const CheckSpec& check : workspace.checks)
        addEntry(section, Kind::Check, qt(check.buffer), "checks" + indexPlace(i++), check.buffer,
                 describe(check.expect));
    section = addSection(tr("Sources"));
    const auto isCompiled = [&](const std::string& path) {
        return std::ranges::any_of(workspace.programs, [&](const ProgramSpec& program) {
            return m_session.document().resolve(program.spirv + program.binary) == path;
        });
    };
    for (const std::string& path : m_session.files()) {
        QTreeWidgetItem* item = addEntry(section, isCompiled(path) ? Kind::None : Kind::Source, qt(path), "",
                                         std::filesystem::path(path).filename(), "");
        item->setFirstColumnSpanned(true);
        item->setToolTip(0, toolTipOf(qt(path)));
    }

    for (int i = 0; i < m_tree->topLevelItemCount(); ++i)
        m_tree->topLevelItem(i)->setHidden(m_tree->topLevelItem(i)->childCount() == 0);
    m_tree->resizeColumnToContents(0);
    m_tree->setColumnWidth(0, std::min(m_tree->columnWidth(0) + 6, m_tree->width() / 2));
    if (QTreeWidgetItem* parent = m_tree->topLevelItem(selected.first))
        m_tree->setCurrentItem(parent->child(selected.second));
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
    if (kind == Kind::Param || kind == Kind::Buffer)
        item->setToolTip(1, toolTipOf(qt(value) + tr("\nDouble-click to edit.")));
    if (guessed) {
        item->setText(guessColumn, tr("guess"));
        item->setForeground(guessColumn, colors().warning);
    }
    if (const Outcome& problem = m_session.problem();
        !place.empty() && (problem.place + ".").starts_with(place + ".")) {
        item->setIcon(0, themedIcon("error", &Colors::error));
        for (const int column : {0, 1})
            item->setToolTip(column, toolTipOf(qt(problem.message)));
    }
    return item;
}

void WorkspacePanel::addSteps(QTreeWidgetItem* parent, const std::vector<Step>& steps, const std::string& outer,
                              int& launches)
{
    for (std::size_t i = 0; i < steps.size(); ++i) {
        const std::string place = joinPlace(outer, "steps") + indexPlace(i);
        const Overloaded add{
            [&](const LaunchSpec& launch) {
                addEntry(parent, Kind::Launch, QString::number(launches++), place, launch.kernel,
                         joinFormulas(launch.global));
            },
            [&](const SwapSpec& swap) {
                addEntry(parent, Kind::None, {}, place, "swap", swap.first + " ↔ " + swap.second);
            },
            [&](const RepeatSpec& repeat) {
                QTreeWidgetItem* item =
                    addEntry(parent, Kind::None, {}, place, "repeat",
                             repeat.count + (repeat.counter.empty() ? "" : " as " + repeat.counter));
                addSteps(item, repeat.steps, place, launches);
                item->setExpanded(true);
            },
        };
        std::visit(add, steps[i].action);
    }
}

void WorkspacePanel::reveal(QTreeWidgetItem* item)
{
    const QString key = item->data(0, keyRole).toString();
    switch (static_cast<Kind>(item->data(0, kindRole).toInt())) {
    case Kind::Buffer:
    case Kind::Check: return emit m_session.bufferRequested(key.toStdString());
    case Kind::Launch: return m_session.selectLaunch(key.toULongLong());
    case Kind::Source: return emit m_session.sourceRequested(key.toStdString(), 0, 0);
    default: return;
    }
}

void WorkspacePanel::editEntry(QTreeWidgetItem* item)
{
    const auto kind = static_cast<Kind>(item->data(0, kindRole).toInt());
    if (kind == Kind::Param)
        m_tree->editItem(item, 1);
    else if (kind == Kind::Buffer)
        editBuffer(m_session.document(), item->data(0, keyRole).toString().toStdString(), window());
    else
        reveal(item);
}

void WorkspacePanel::takeParam(QTreeWidgetItem* item)
{
    const std::string name = item->data(0, keyRole).toString().toStdString();
    m_session.document().edit(tr("Edit %1").arg(qt(name)), [&](Workspace& workspace) {
        attempt(
            [&] { setParam(workspace, name, item->text(1).trimmed().toStdString()); }); // it may have been guessed away
    });
}

void WorkspacePanel::addParam()
{
    QString prompt = tr("Name = value");
    QString text;
    for (bool accepted = true;;) {
        text = QInputDialog::getText(this, tr("Add Param"), prompt, QLineEdit::Normal, text, &accepted);
        if (!accepted)
            return;
        const Param param{text.section('=', 0, 0).trimmed().toStdString(),
                          text.section('=', 1).trimmed().toStdString()};
        if (!isIdentifier(param.name) || param.value.empty())
            prompt = tr("Write a name of letters, digits and _, then = and a value: TILE = 16");
        else if (findNamed(m_session.document().workspace().params, param.name))
            prompt = tr("There is a param %1 already. Choose another name.").arg(qt(param.name));
        else
            return m_session.document().edit(tr("Add Param"),
                                             [&](Workspace& workspace) { workspace.params.push_back(param); });
    }
}

} // namespace kiln

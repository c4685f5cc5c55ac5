#include "widgets/workspace/workspace_actions.h"

#include "core/edits/buffer_edits.h"
#include "core/edits/param_edits.h"
#include "core/edits/queue_edits.h"
#include "core/model/text.h"
#include "core/session/inspection_controller.h"
#include "widgets/common/forms/buffer_dialog.h"
#include "widgets/common/forms/check_dialog.h"
#include "widgets/common/forms/data_files.h"
#include "widgets/common/forms/queues_dialog.h"
#include "widgets/common/labels.h"
#include "widgets/common/panel_parts.h"
#include "widgets/common/style/theme.h"

#include <QInputDialog>
#include <QMenu>
#include <QMessageBox>
#include <QPushButton>

namespace kiln {
namespace {

QString listOf(const Uses& uses)
{
    constexpr std::size_t most = 12;
    QStringList lines;
    for (const std::string& use : std::span(uses).first(std::min(uses.size(), most)))
        lines << "  • " + qt(use);
    if (uses.size() > most)
        lines << WorkspaceActions::tr("  and %1 more").arg(uses.size() - most);
    return lines.join('\n');
}

} // namespace

WorkspaceActions::WorkspaceActions(const Context& context, QWidget& panel)
    : QObject(&panel)
    , m_context(context)
    , m_panel(panel)
{
    const auto newBuffer = [this] {
        const Workspace& workspace = m_context.document.workspace();
        addBuffer(m_context,
                  {freeBufferName(workspace, "data"), "float", {findNamed(workspace.params, "N") ? "N" : "1024"}},
                  m_panel.window());
    };
    const auto newCheck = [this] {
        const auto& buffers = m_context.document.workspace().buffers;
        addCheck(m_context, m_current.kind == WorkspaceEntry::Kind::Buffer ? m_current.key : buffers.back().name,
                 m_panel.window());
    };
    m_adding = {makeAction(this, tr("Add &Buffer…"), Qt::CTRL | Qt::SHIFT | Qt::Key_N, newBuffer),
                makeAction(this, tr("Add &Data File…"), Qt::CTRL | Qt::SHIFT | Qt::Key_A, [this] { addDataFile(); }),
                makeAction(this, tr("Add &Param…"), Qt::CTRL | Qt::SHIFT | Qt::Key_M, [this] { addParam(); }),
                makeAction(this, tr("Add &Check…"), Qt::CTRL | Qt::SHIFT | Qt::Key_K, newCheck)};
    m_edit = makeAction(this, tr("&Edit…"), {}, [this] { edit(); });
    m_edit->setText(m_edit->text() + "\t"
                    + QKeySequence(Qt::Key_Enter).toString(QKeySequence::NativeText)); // the tree's own
    m_edit->setIcon(themedIcon("edit", &Colors::muted));
    m_rename = makeAction(this, tr("Re&name"), Qt::Key_F2, [this] { emit typingWanted(true); });
    m_remove = makeAction(this, tr("&Remove"), Qt::Key_Delete, [this] { remove(); });
    m_remove->setIcon(themedIcon("trash", &Colors::muted));
    for (QAction* action : {m_rename, m_remove}) {
        action->setShortcutContext(Qt::WidgetWithChildrenShortcut);
        panel.addAction(action);
    }
    connect(&context.document, &Document::workspaceChanged, this, &WorkspaceActions::enable);
    enable();
}

void WorkspaceActions::setCurrent(const WorkspaceEntry& entry)
{
    m_current = entry;
    enable();
}

void WorkspaceActions::enable()
{
    for (QAction* action : m_adding)
        action->setEnabled(m_context.document.isOpen());
    m_adding.back()->setEnabled(!m_context.document.workspace().buffers.empty());
    m_rename->setEnabled(m_current.kind == WorkspaceEntry::Kind::Param || m_current.kind == WorkspaceEntry::Kind::Buffer
                         || m_current.kind == WorkspaceEntry::Kind::Queue);
    for (QAction* action : {m_edit, m_remove})
        action->setEnabled(m_rename->isEnabled() || m_current.kind == WorkspaceEntry::Kind::Check);
}

void WorkspaceActions::fillMenu(QMenu& menu) const
{
    menu.addActions(m_adding);
    menu.addSeparator();
    menu.addActions({m_edit, m_rename, m_remove});
}

void WorkspaceActions::addParam()
{
    QString prompt = tr("Name = value");
    QString text;
    for (bool accepted = true;;) {
        text = QInputDialog::getText(&m_panel, tr("Add Param"), prompt, QLineEdit::Normal, text, &accepted);
        if (!accepted)
            return;
        const Param param{text.section('=', 0, 0).trimmed().toStdString(),
                          text.section('=', 1).trimmed().toStdString()};
        const Outcome name = attempt([&] { checkParamName(m_context.document.workspace(), param.name); });
        if (!isIdentifier(param.name) || param.value.empty())
            prompt = tr("Write a name of letters, digits and _, then = and a value: TILE = 16");
        else if (!name.ok())
            prompt = qt(name.message);
        else
            return m_context.document.edit(tr("Add Param"),
                                           [&](Workspace& workspace) { workspace.params.push_back(param); });
    }
}

void WorkspaceActions::addDataFile()
{
    if (const QString path = chooseDataFile(m_context.document, m_panel.window()); !path.isEmpty()) {
        if (const Outcome outcome = attempt([&] { addDataFiles(m_context, {path}); }); !outcome.ok())
            emit failed(qt(outcome.text()));
    }
}

void WorkspaceActions::edit()
{
    if (m_current.kind == WorkspaceEntry::Kind::Buffer)
        editBuffer(m_context, m_current.key, m_panel.window());
    else if (m_current.kind == WorkspaceEntry::Kind::Check)
        editCheck(m_context, std::stoull(m_current.key), m_panel.window());
    else if (m_current.kind == WorkspaceEntry::Kind::Queue)
        editQueues(m_context.document, m_current.key, m_panel.window());
    else
        emit typingWanted(false);
}

void WorkspaceActions::rename(const WorkspaceEntry& entry, const std::string& name)
{
    m_context.document.edit(tr("Rename %1").arg(withoutMnemonics(qt(entry.key))), [&](Workspace& workspace) {
        if (entry.kind == WorkspaceEntry::Kind::Queue)
            return renameQueue(workspace, entry.key, name);
        (entry.kind == WorkspaceEntry::Kind::Param ? renameParam : renameBuffer)(
            workspace, m_context.inspection.programs(), entry.key, name);
    });
}

void WorkspaceActions::remove()
{
    const auto removeIt = [this, entry = m_current] {
        m_context.document.edit(tr("Remove"), [&](Workspace& workspace) {
            if (entry.kind == WorkspaceEntry::Kind::Buffer)
                removeBuffer(workspace, entry.key);
            else if (entry.kind == WorkspaceEntry::Kind::Param)
                removeParam(workspace, m_context.inspection.programs(), entry.key);
            else if (entry.kind == WorkspaceEntry::Kind::Queue)
                removeQueue(workspace, entry.key);
            else if (const std::size_t index = std::stoull(entry.key); index < workspace.checks.size())
                workspace.checks.erase(workspace.checks.begin() + static_cast<std::ptrdiff_t>(index));
        });
    };
    const Document& document = m_context.document;
    const bool isParam = m_current.kind == WorkspaceEntry::Kind::Param;
    const bool isQueue = m_current.kind == WorkspaceEntry::Kind::Queue;
    const Uses uses = m_current.kind == WorkspaceEntry::Kind::Check ? Uses()
                    : isQueue                                       ? usesOfQueue(document.workspace(), m_current.key)
                              : (isParam ? usesOfParam : usesOfBuffer)(document.workspace(),
                                                                       m_context.inspection.programs(), m_current.key);
    if (uses.empty())
        return removeIt();
    const QString arguments = document.isBare() ? tr("An argument gets a newly guessed buffer.")
                                                : tr("An argument is marked until it gets another buffer.");
    auto* box = new QMessageBox(
        QMessageBox::Question, tr("Remove"),
        tr("%1 is used by\n%2\n\n%3")
            .arg(qt(m_current.key), listOf(uses),
                 isParam   ? tr("Its value will take its place.")
                 : isQueue ? tr("They will go to their loop's queue, or to the default one.")
                           : tr("Its sub-buffers, checks, swaps, copies, resets and reads go with it.\n") + arguments),
        QMessageBox::Cancel, m_panel.window());
    box->setTextFormat(Qt::PlainText);
    box->setAttribute(Qt::WA_DeleteOnClose);
    box->setDefaultButton(box->addButton(tr("&Remove"), QMessageBox::AcceptRole));
    connect(box->defaultButton(), &QPushButton::clicked, this, removeIt);
    box->open();
}

} // namespace kiln

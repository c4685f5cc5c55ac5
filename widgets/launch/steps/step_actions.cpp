#include "widgets/launch/steps/step_actions.h"

#include "core/edits/new_steps.h"
#include "core/edits/step_edits.h"
#include "core/model/step_kinds.h"
#include "core/session/run_controller.h"
#include "widgets/common/forms/queues_dialog.h"
#include "widgets/common/labels.h"
#include "widgets/common/layouts.h"
#include "widgets/common/style/theme.h"
#include "widgets/launch/steps/step_selection.h"
#include "widgets/launch/steps/step_words.h"

#include <QMenu>
#include <QToolButton>

namespace kiln {
namespace {

/// It takes no focus, which stays with the list or the form; the keyboard has the menu.
QToolButton* stepButton(const QAction* action)
{
    auto* button = new QToolButton;
    button->setFocusPolicy(Qt::NoFocus);
    button->setIcon(action->icon());
    button->setAccessibleName(action->iconText());
    button->setToolTip(
        QString("%1 (%2)").arg(action->iconText(), action->shortcut().toString(QKeySequence::NativeText)));
    button->setEnabled(action->isEnabled());
    QObject::connect(action, &QAction::enabledChanged, button, &QWidget::setEnabled);
    return button;
}

} // namespace

StepActions::StepActions(const Context& context, StepSelection& selection, QWidget& panel)
    : QObject(&panel)
    , m_context(context)
    , m_selection(selection)
    , m_kinds(new QMenu(&panel))
    , m_kernels(new QMenu(wordsFor({LaunchSpec()}).menuTitle, m_kinds))
{
    const auto moveTo = [this](auto gapOf) { move(gapOf(m_context.document.workspace(), m_selection.path())); };
    const auto toggle = [](Workspace& workspace, const StepPath& path) {
        Step& step = stepIn(workspace, path);
        step.isDisabled = !step.isDisabled;
        return path;
    };
    m_add = make(tr("&Add Step…"), "add-entry", Qt::CTRL | Qt::SHIFT | Qt::Key_I, nullptr,
                 [this, &panel] { offerKinds(&panel); });
    m_wrap = make(tr("Wrap in a &Loop"), "loop", Qt::CTRL | Qt::Key_L, &panel,
                  [this] { edit(tr("Wrap in a Loop"), wrapInLoop); });
    m_duplicate = make(tr("Du&plicate"), "duplicate", Qt::CTRL | Qt::Key_D, &panel,
                       [this] { edit(tr("Duplicate Step"), duplicateStep); });
    m_up = make(tr("Move &Up"), "move-up", Qt::CTRL | Qt::Key_Up, &panel, [=] { moveTo(gapAbove); });
    m_down = make(tr("Move &Down"), "move-down", Qt::CTRL | Qt::Key_Down, &panel, [=] { moveTo(gapBelow); });
    m_disable = make(tr("Disa&ble"), "disable", Qt::Key_Space, nullptr,
                     [=, this] { edit(m_disable->isChecked() ? tr("Disable Step") : tr("Enable Step"), toggle); });
    m_disable->setCheckable(true);
    m_disable->setIconVisibleInMenu(false); // it would hide the check mark
    m_remove = make(tr("Dele&te"), "trash", Qt::Key_Delete, nullptr, [this] { edit(tr("Delete Step"), removeStep); });
    for (QAction* action : {m_disable, m_remove})
        action->setShortcutContext(Qt::WidgetWithChildrenShortcut);
    m_runUpTo = make(tr("&Run Up to This Step"), {}, Qt::CTRL | Qt::Key_F10, nullptr,
                     [this] { m_context.runs.runUpTo(m_selection.path()); });
    m_runUpTo->setIcon(themedIcon("run-up-to", &Colors::good));
    m_queues = make(tr("&Queues…"), {}, Qt::ALT | Qt::Key_Q, nullptr,
                    [this, &panel] { editQueues(m_context.document, {}, panel.window()); });

    connect(m_kinds, &QMenu::aboutToShow, this, &StepActions::fillAddMenu);
    connect(&selection, &StepSelection::changed, this, &StepActions::enable);
    enable();
}

void StepActions::addListKeysTo(QWidget& list) const
{
    list.addActions({m_disable, m_remove});
}

QAction* StepActions::make(const QString& title, const QString& icon, const QKeySequence& keys, QWidget* scope,
                           const std::function<void()>& work)
{
    auto* action = new QAction(icon.isEmpty() ? QIcon() : themedIcon(icon), title, this);
    action->setShortcut(keys);
    if (scope) {
        action->setShortcutContext(Qt::WidgetWithChildrenShortcut);
        scope->addAction(action);
    }
    connect(action, &QAction::triggered, this, work);
    return action;
}

void StepActions::edit(const QString& title, const Change& change)
{
    m_selection.edit(title, [&](Workspace& workspace) { return change(workspace, m_selection.path()); });
}

void StepActions::move(const StepPath& gap)
{
    edit(tr("Move Step"), [&](Workspace& workspace, const StepPath& path) { return moveStep(workspace, path, gap); });
}

void StepActions::fillAddMenu()
{
    const auto offer = [this](QMenu* menu, const QString& title, const Step& step) {
        QAction* action = menu->addAction(title, this, [this, step] {
            edit(tr("Add Step"), [&](Workspace& workspace, const StepPath& path) {
                return addStep(workspace, m_context.inspection.programs(), gapAfter(workspace, path), step);
            });
        });
        action->setEnabled(!needsBuffer(step) || !m_context.document.workspace().buffers.empty());
    };
    m_kinds->clear();
    m_kernels->clear();
    for (const LaunchSpec& choice : kernelChoices(m_context.inspection.programs()))
        offer(m_kernels,
              withoutMnemonics(qt(choice.kernel + (choice.program.empty() ? "" : " (" + choice.program + ")"))),
              {choice});
    for (const Step& blank : blankSteps()) {
        const StepWords words = wordsFor(blank);
        if (words.startsGroup)
            m_kinds->addSeparator();
        if (std::holds_alternative<LaunchSpec>(blank.action))
            m_kinds->addMenu(m_kernels)->setEnabled(!m_kernels->isEmpty());
        else
            offer(m_kinds, words.menuTitle, blank);
    }
}

/// Under a button, or at the top of the panel.
void StepActions::offerKinds(const QWidget* below) const
{
    const QWidget* shown = below->isVisible() ? below : below->window();
    m_kinds->popup(shown->mapToGlobal(qobject_cast<const QToolButton*>(shown) ? shown->rect().bottomLeft() : QPoint()));
}

void StepActions::enable()
{
    const Document& document = m_context.document;
    const Workspace& workspace = document.workspace();
    const StepPath& path = m_selection.path();
    const Step* step = m_selection.step();
    // A bare file's first launch is Kiln's to guess.
    m_add->setEnabled(document.isOpen() && (step || !document.isBare()));
    m_queues->setEnabled(document.isOpen());
    for (QAction* action : {m_wrap, m_duplicate, m_disable, m_runUpTo})
        action->setEnabled(step != nullptr);
    m_remove->setEnabled(step && !(document.isBare() && path.size() == 1 && workspace.steps.size() == 1));
    m_up->setEnabled(!gapAbove(workspace, path).empty());
    m_down->setEnabled(!gapBelow(workspace, path).empty());
    m_disable->setChecked(step && step->isDisabled);
}

void StepActions::fillMenu(QMenu& menu) const
{
    menu.addActions({m_add, m_wrap, m_duplicate});
    menu.addSeparator();
    menu.addActions({m_up, m_down, m_disable, m_remove});
    menu.addSeparator();
    menu.addActions({m_runUpTo, m_queues});
}

QWidget* StepActions::makeAddButton(const QString& text) const
{
    QToolButton* button = stepButton(m_add);
    button->setText(text);
    button->setToolButtonStyle(text.isEmpty() ? Qt::ToolButtonIconOnly : Qt::ToolButtonTextBesideIcon);
    connect(button, &QToolButton::clicked, this, [this, button] { offerKinds(button); });
    return button;
}

QWidget* StepActions::makeToolBar() const
{
    auto* bar = new QWidget;
    auto* layout = makeRow(bar, {makeAddButton(tr("Add"))}, {6, 0, 6, 2}, 2);
    for (QAction* action : {m_wrap, m_duplicate, m_up, m_down, m_disable, m_remove, m_runUpTo}) {
        QToolButton* button = stepButton(action);
        button->setCheckable(action->isCheckable());
        connect(action, &QAction::toggled, button, &QToolButton::setChecked);
        connect(button, &QToolButton::clicked, action, &QAction::trigger);
        if (action == m_runUpTo) {
            layout->addStretch();
            button->setText(tr("Run to"));
            button->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
        }
        layout->addWidget(button);
    }
    return bar;
}

} // namespace kiln

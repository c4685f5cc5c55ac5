#include "widgets/debugging/debug_actions.h"

#include "core/session/debug_controller.h"
#include "widgets/common/panel_parts.h"
#include "widgets/common/style/theme.h"
#include "widgets/debugging/debug_dialogs.h"
#include "widgets/debugging/editor_margin.h"
#include "widgets/editor/editor_panel.h"
#include "widgets/editor/source_editor.h"

#include <QMenu>
#include <QToolBar>

namespace kiln {

QList<QAction*> addDebugActions(const DebugContext& context, EditorPanel& editors, const std::function<void()>& start,
                                QMenu& menu, QToolBar& toolBar)
{
    using enum DebugCommand::Action;
    const auto add = [&](const QString& text, const QIcon& icon, const QKeySequence& keys,
                         const std::function<void()>& work, const std::function<bool()>& condition = {}) {
        QAction* action = menu.addAction(icon, text, keys, &menu, work);
        showKeysInToolTip(action);
        const auto update = [=] { action->setEnabled(context.document.isOpen() && (!condition || condition())); };
        QObject::connect(&context.document, &Document::stateChanged, action, update);
        QObject::connect(&context.inspection, &InspectionController::inspected, action, update);
        QObject::connect(&context.debugger, &DebugController::changed, action, update);
        update();
        return action;
    };
    CheckController& search = context.checks;
    DebugController& debugger = context.debugger;
    QAction* check = add(QObject::tr("&Check"), themedIcon("check", &Colors::accent), Qt::CTRL | Qt::Key_K,
                         [&] { search.check({}); });
    check->setStatusTip(QObject::tr("Finds memory errors, races and faulty arithmetic on the chosen device"));
    add(QObject::tr("Check a &Part"), {}, Qt::CTRL | Qt::ALT | Qt::Key_K, [&] {
        search.check({.isPartial = true});
    })->setStatusTip(QObject::tr("Checks only each launch's first and last work-group, and each loop's first turns"));
    add(
        QObject::tr("Check with S&maller Params…"), {}, Qt::CTRL | Qt::ALT | Qt::SHIFT | Qt::Key_K,
        [context, &editors] { askCheckParams(context, &editors); },
        [context] { return !context.document.workspace().params.empty(); });
    add(QObject::tr("Find the First &NaN"), {}, Qt::CTRL | Qt::Key_J, [&] { search.findNan(false); });
    add(QObject::tr("Find the First NaN, Allowing In&finities"), {}, Qt::CTRL | Qt::SHIFT | Qt::Key_J,
        [&] { search.findNan(true); });
    add(QObject::tr("Compare De&vices…"), themedIcon("compare"), Qt::CTRL | Qt::Key_M,
        [context, &editors] { askComparison(context, &editors); });
    menu.addSeparator();

    const auto isStopped = [&] { return debugger.phase() == DebugController::Phase::Stopped; };
    QAction* go = add(
        QObject::tr("&Debug"), {}, Qt::CTRL | Qt::Key_F9,
        [=, &debugger] { isStopped() ? debugger.perform(Continue) : start(); },
        [&] { return debugger.phase() != DebugController::Phase::Running; });
    const auto name = [go, &debugger] {
        const bool isIdle = debugger.phase() == DebugController::Phase::Idle;
        go->setText(isIdle ? QObject::tr("&Debug") : QObject::tr("C&ontinue"));
        go->setIcon(themedIcon(isIdle ? "debug" : "continue", &Colors::accent));
        showKeysInToolTip(go);
    };
    QObject::connect(&debugger, &DebugController::changed, go, name);
    name();
    QList<QAction*> stepping{
        go,
        add(
            QObject::tr("Step Ov&er"), themedIcon("step-over"), Qt::Key_F10, [&] { debugger.perform(StepOver); },
            isStopped),
        add(
            QObject::tr("Step &In"), themedIcon("step-in"), Qt::Key_F11, [&] { debugger.perform(StepIn); }, isStopped),
        add(
            QObject::tr("Step O&ut"), themedIcon("step-out"), Qt::SHIFT | Qt::Key_F11,
            [&] { debugger.perform(StepOut); }, isStopped),
        add(
            QObject::tr("&Stop Debugging"), themedIcon("stop", &Colors::error), Qt::CTRL | Qt::SHIFT | Qt::Key_F9,
            [&] { debugger.end(); }, [&] { return debugger.phase() != DebugController::Phase::Idle; })};
    menu.addSeparator();
    add(QObject::tr("Toggle &Breakpoint"), {}, Qt::Key_F9, [&] {
        if (SourceEditor* editor = editors.currentEditor())
            editor->findChild<EditorMargin*>()->toggleBreakpoint(
                static_cast<int>(
                    editor->send(SourceEditor::SCI_LINEFROMPOSITION, editor->send(SourceEditor::SCI_GETCURRENTPOS)))
                + 1);
    });
    add(QObject::tr("&Remove All Breakpoints"), {}, Qt::SHIFT | Qt::Key_F9, [&] { debugger.clearBreakpoints(); });
    toolBar.addSeparator();
    toolBar.addActions({check, go});

    const auto attach = [context](SourceEditor* editor) { new EditorMargin(context, *editor); };
    QObject::connect(&editors, &EditorPanel::editorAdded, &editors, attach);
    std::ranges::for_each(editors.editors(), attach);
    return stepping;
}

} // namespace kiln

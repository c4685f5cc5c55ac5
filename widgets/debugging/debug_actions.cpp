#include "widgets/debugging/debug_actions.h"

#include "core/session/debug_controller.h"
#include "widgets/common/style/theme.h"
#include "widgets/debugging/debug_dialogs.h"
#include "widgets/debugging/editor_margin.h"
#include "widgets/editor/editor_panel.h"
#include "widgets/editor/source_editor.h"

#include <QMenu>
#include <QToolBar>

namespace kiln {
namespace {

class DebugMenuFiller
{
public:
    DebugMenuFiller(const DebugContext& context, QMenu& menu)
        : m_context(context)
        , m_menu(menu)
    {
    }

    QAction* add(const QString& text, const QIcon& icon, const QKeySequence& keys, const std::function<void()>& work,
                 const std::function<bool()>& condition = {})
    {
        QAction* action = m_menu.addAction(icon, text, keys, &m_menu, work);
        action->setToolTip(QString("%1 (%2)").arg(action->iconText(), keys.toString(QKeySequence::NativeText)));
        const auto update = [action, condition, context = m_context] {
            action->setEnabled(context.document.isOpen() && (!condition || condition()));
        };
        QObject::connect(&m_context.document, &Document::stateChanged, action, update);
        QObject::connect(&m_context.inspection, &InspectionController::inspected, action, update);
        QObject::connect(&m_context.debugger, &DebugController::changed, action, update);
        update();
        return action;
    }

private:
    DebugContext m_context;
    QMenu& m_menu;
};

} // namespace

QList<QAction*> addDebugActions(const DebugContext& context, EditorPanel& editors, const std::function<void()>& start,
                                QMenu& menu, QToolBar& toolBar)
{
    using enum DebugCommand::Action;
    DebugMenuFiller filler(context, menu);
    CheckController& search = context.checks;
    DebugController& debugger = context.debugger;
    QAction* check = filler.add(QObject::tr("&Check"), themedIcon("check", &Colors::accent), Qt::CTRL | Qt::Key_K,
                                [&] { search.check({}); });
    check->setStatusTip(QObject::tr("Looks for memory errors and races on the simulator, and counts instructions"));
    filler
        .add(QObject::tr("Check a &Part"), {}, Qt::CTRL | Qt::ALT | Qt::Key_K,
             [&] { search.check({.isPartial = true}); })
        ->setStatusTip(QObject::tr("Checks only each launch's first and last work-group, and each loop's first turns"));
    filler.add(
        QObject::tr("Check with S&maller Params…"), {}, Qt::CTRL | Qt::ALT | Qt::SHIFT | Qt::Key_K,
        [context, &editors] { askCheckParams(context, &editors); },
        [context] { return !context.document.workspace().params.empty(); });
    filler.add(QObject::tr("Find the First &NaN"), {}, Qt::CTRL | Qt::Key_J, [&] { search.findNan(false); });
    filler.add(QObject::tr("Find the First NaN, Allowing In&finities"), {}, Qt::CTRL | Qt::SHIFT | Qt::Key_J,
               [&] { search.findNan(true); });
    filler.add(QObject::tr("Compare De&vices…"), themedIcon("compare"), Qt::CTRL | Qt::Key_M,
               [context, &editors] { askComparison(context, &editors); });
    menu.addSeparator();

    const auto isStopped = [&] { return debugger.phase() == DebugController::Phase::Stopped; };
    QAction* go = filler.add(
        QObject::tr("&Debug"), {}, Qt::CTRL | Qt::Key_F9,
        [=, &debugger] { isStopped() ? debugger.perform(Continue) : start(); },
        [&] { return debugger.phase() != DebugController::Phase::Running; });
    const auto name = [go, &debugger] {
        const bool isIdle = debugger.phase() == DebugController::Phase::Idle;
        go->setText(isIdle ? QObject::tr("&Debug") : QObject::tr("C&ontinue"));
        go->setIcon(themedIcon(isIdle ? "debug" : "continue", &Colors::accent));
        go->setToolTip(QString("%1 (%2)").arg(go->iconText(), go->shortcut().toString(QKeySequence::NativeText)));
    };
    QObject::connect(&debugger, &DebugController::changed, go, name);
    name();
    QList<QAction*> stepping{
        go,
        filler.add(
            QObject::tr("Step Ov&er"), themedIcon("step-over"), Qt::Key_F10, [&] { debugger.perform(StepOver); },
            isStopped),
        filler.add(
            QObject::tr("Step &In"), themedIcon("step-in"), Qt::Key_F11, [&] { debugger.perform(StepIn); }, isStopped),
        filler.add(
            QObject::tr("Step O&ut"), themedIcon("step-out"), Qt::SHIFT | Qt::Key_F11,
            [&] { debugger.perform(StepOut); }, isStopped),
        filler.add(
            QObject::tr("&Stop Debugging"), themedIcon("stop", &Colors::error), Qt::CTRL | Qt::SHIFT | Qt::Key_F9,
            [&] { debugger.end(); }, [&] { return debugger.phase() != DebugController::Phase::Idle; })};
    menu.addSeparator();
    filler.add(QObject::tr("Toggle &Breakpoint"), {}, Qt::Key_F9, [&] {
        if (SourceEditor* editor = editors.currentEditor())
            editor->findChild<EditorMargin*>()->toggleBreakpoint(
                static_cast<int>(
                    editor->send(SourceEditor::SCI_LINEFROMPOSITION, editor->send(SourceEditor::SCI_GETCURRENTPOS)))
                + 1);
    });
    filler.add(QObject::tr("&Remove All Breakpoints"), {}, Qt::SHIFT | Qt::Key_F9,
               [&] { debugger.clearBreakpoints(); });
    toolBar.addSeparator();
    toolBar.addActions({check, go});

    const auto attach = [context](SourceEditor* editor) { new EditorMargin(context, *editor); };
    QObject::connect(&editors, &EditorPanel::editorAdded, &editors, attach);
    std::ranges::for_each(editors.editors(), attach);
    return stepping;
}

} // namespace kiln

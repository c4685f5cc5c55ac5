#include "widgets/debugging/debug_actions.h"

#include "core/session/debug_controller.h"
#include "core/session/replay_controller.h"
#include "widgets/common/labels.h"
#include "widgets/common/navigation.h"
#include "widgets/common/panel_parts.h"
#include "widgets/common/style/theme.h"
#include "widgets/debugging/debug_dialogs.h"
#include "widgets/debugging/editor_margin.h"
#include "widgets/debugging/inline_values.h"
#include "widgets/editor/editor_panel.h"
#include "widgets/editor/source_editor.h"

#include <QMenu>
#include <QToolBar>

namespace kiln {
namespace {

/// The selected text or else the word at the caret, with its line.
SourceExpression selectionIn(SourceEditor& editor)
{
    const long start = editor.send(SourceEditor::SCI_GETSELECTIONSTART);
    int row = 0, column = 0;
    editor.lineIndexFromPosition(static_cast<int>(start), &row, &column);
    const QString text = editor.hasSelectedText() ? editor.selectedText() : editor.wordAtLineIndex(row, column);
    return {text.simplified().toStdString(), editor.path(), row + 1};
}

void debugOrigin(const DebugContext& context, const std::string& buffer, std::uint64_t index)
{
    const Probe* probe =
        findNamed(context.replay.probes(),
                  buffer.ends_with(visitsSuffix) ? buffer.substr(0, buffer.size() - visitsSuffix.size()) : buffer);
    const ProbeOutcome* outcome = probe ? context.replay.outcomeOf(probe->name) : nullptr;
    if (!outcome)
        return context.debugger.startAtWriter({buffer, index, context.replay.position()});
    context.debugger.start(outcome->instance, idOfItem(index, outcome->values),
                           {probe->expression.file, outcome->line});
}

} // namespace

QList<QAction*> addDebugActions(const DebugContext& context, EditorPanel& editors, const StartDebugging& start,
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
        [=, &debugger] { isStopped() ? debugger.perform(Continue) : start({}); },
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
            QObject::tr("Step B&ack"), themedIcon("step-back"), Qt::CTRL | Qt::SHIFT | Qt::Key_F10,
            [&] { debugger.perform(StepBack); }, isStopped),
        add(
            QObject::tr("&Stop Debugging"), themedIcon("stop", &Colors::error), Qt::CTRL | Qt::SHIFT | Qt::Key_F9,
            [&] { debugger.end(); }, [&] { return debugger.phase() != DebugController::Phase::Idle; })};
    add(
        QObject::tr("Step Bac&k Into"), {}, Qt::ALT | Qt::SHIFT | Qt::Key_I, [&] { debugger.perform(StepBackIn); },
        isStopped);
    add(
        QObject::tr("Continue Back&wards"), {}, Qt::ALT | Qt::SHIFT | Qt::Key_Z,
        [&] { debugger.perform(ContinueBack); }, isStopped);
    menu.addSeparator();

    const auto addAtLine = [&](const QString& text, const QKeySequence& keys,
                               const std::function<void(SourceEditor&, const SourceExpression&)>& work) {
        return add(text, {}, keys, [&editors, work] {
            if (SourceEditor* editor = editors.currentEditor(); editor && !editor->isPython())
                work(*editor, selectionIn(*editor));
        });
    };
    const auto probe = [context](SourceEditor& editor, const SourceExpression& at) {
        const auto use = [=](const std::string& text) {
            if (text.empty())
                refuse("Type an expression, such as x[i] * 2.");
            emit context.navigation.bufferRequested(context.replay.addProbe({text, at.file, at.line}));
        };
        if (editor.hasSelectedText() && !at.text.empty())
            use(at.text);
        else
            askExpression(
                QObject::tr("Probe"),
                QObject::tr("Shows the value that it has in every work-item, before line %1 runs.").arg(at.line),
                QObject::tr("Probe"), qt(at.text), use, &editor);
    };
    const auto find = [start](SourceEditor& editor, const SourceExpression& at) {
        askExpression(
            QObject::tr("Find a Work-Item"),
            QObject::tr("Debugs the first work-item for which this is true before line %1.").arg(at.line),
            QObject::tr("Find"), editor.hasSelectedText() ? qt(at.text) : QString(),
            [=](const std::string& text) {
                start(Breakpoint{at.file, at.line, text});
            },
            &editor);
    };
    const auto setCondition = [](SourceEditor& editor, const SourceExpression& at) {
        auto* margin = editor.findChild<EditorMargin*>();
        askExpression(
            QObject::tr("Breakpoint Condition"),
            QObject::tr("Line %1 stops only when this is true. Leave it empty to stop always.").arg(at.line),
            QObject::tr("Set"), qt(margin->conditions()[at.line]),
            [=](const std::string& text) { margin->setCondition(at.line, text); }, &editor);
    };
    const QList<QAction*> atLine{
        addAtLine(QObject::tr("Probe &This"), Qt::ALT | Qt::SHIFT | Qt::Key_X, probe),
        addAtLine(QObject::tr("Find a Work-Item W&here…"), Qt::ALT | Qt::SHIFT | Qt::Key_F, find),
        addAtLine(QObject::tr("Toggle &Breakpoint"), Qt::Key_F9,
                  [](SourceEditor& editor, const SourceExpression& at) {
                      editor.findChild<EditorMargin*>()->toggleBreakpoint(at.line);
                  }),
        addAtLine(QObject::tr("Break On&ly If…"), Qt::ALT | Qt::SHIFT | Qt::Key_N, setCondition)};
    add(QObject::tr("&Remove All Breakpoints"), {}, Qt::SHIFT | Qt::Key_F9, [&] { debugger.clearBreakpoints(); });
    toolBar.addSeparator();
    toolBar.addActions({check, go});

    const auto attach = [context, atLine](SourceEditor* editor) {
        new EditorMargin(context, *editor);
        new InlineValues(context.debugger, *editor);
        QObject::connect(editor, &SourceEditor::menuRequested, editor, [editor, atLine](QMenu* popup) {
            popup->addSeparator();
            popup->addActions(editor->isPython() ? QList<QAction*>() : atLine);
        });
    };
    QObject::connect(
        &context.navigation, &Navigation::originRequested, &menu,
        [context](const std::string& buffer, std::uint64_t index) { debugOrigin(context, buffer, index); });
    QObject::connect(&editors, &EditorPanel::editorAdded, &editors, attach);
    std::ranges::for_each(editors.editors(), attach);
    return stepping;
}

} // namespace kiln

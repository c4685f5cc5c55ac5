#include "widgets/editor/assist/code_assist.h"

#include "core/session/code_controller.h"
#include "core/session/run_controller.h"
#include "core/tools/assist/driver_marks.h"
#include "widgets/common/layouts.h"
#include "widgets/editor/assist/code_marks.h"
#include "widgets/editor/assist/completer.h"
#include "widgets/editor/assist/outline_box.h"
#include "widgets/editor/assist/signature_help.h"
#include "widgets/editor/assist/symbol_tool.h"
#include "widgets/editor/editor_panel.h"

#include <QMenu>

namespace kiln {
namespace {

// This pause is shorter than the inspection's, so that the two libclangs do not compete for the processor.
constexpr std::chrono::milliseconds typingPause{150};

} // namespace

CodeAssist::CodeAssist(const Context& context, EditorPanel& panel, QMenu& menu)
    : QObject(&panel)
    , m_context(context)
    , m_panel(panel)
    , m_service(new CodeController(context.document, context.devices, this))
    , m_outline(new OutlineBox)
{
    auto* corner = new QWidget;
    makeRow(corner, {m_outline}, {0, 0, 4, 2});
    panel.setCornerWidget(corner);
    auto* symbols = new SymbolTool(context, *m_service, panel.window(), this);
    auto* signatures = new SignatureHelp(*m_service, panel.window(), this);
    auto* completer = new Completer(*m_service, panel.window(), this);
    m_tools = {symbols, signatures, completer}; // the last is the first to see a key

    m_actions << menu.addAction(tr("&Complete"), Qt::CTRL | Qt::Key_Space, completer, &Completer::request)
              << menu.addAction(tr("Show &Signature"), Qt::CTRL | Qt::SHIFT | Qt::Key_Space, signatures,
                                &SignatureHelp::request)
              << menu.addAction(tr("Show &Type or Message"), Qt::CTRL | Qt::Key_I, symbols,
                                &SymbolTool::describeAtCaret);
    menu.addSeparator();
    m_actions << menu.addAction(tr("Go to &Definition"), Qt::Key_F12, symbols, &SymbolTool::goToDefinition)
              << menu.addAction(tr("Go &Back"), Qt::ALT | Qt::Key_Left, symbols, &SymbolTool::goBack)
              << menu.addAction(tr("Go to &Function…"), Qt::CTRL | Qt::SHIFT | Qt::Key_O, m_outline,
                                &OutlineBox::showPopup);

    m_pause.setTimerType(Qt::PreciseTimer);
    connect(&m_pause, &QTimer::timeout, this, &CodeAssist::analyse);
    connect(&context.document, &Document::revised, this, [this] {
        showDriverMarks();
        m_pause.start(typingPause);
    });
    connect(&context.runs, &RunController::finished, this, &CodeAssist::showDriverMarks);
    // A report that did not build leaves the marks to libclang again.
    connect(&context.runs, &RunController::finished, this, [this] { m_pause.start(typingPause); });
    connect(&context.devices, &DeviceList::currentChanged, this, &CodeAssist::analyse);
    connect(&panel, &EditorPanel::editorAdded, this, &CodeAssist::attach);
    connect(&panel, &EditorPanel::currentEditorChanged, this, &CodeAssist::switchEditor);
    for (SourceEditor* editor : panel.editors())
        attach(editor);
    switchEditor();
}

void CodeAssist::attach(SourceEditor* editor)
{
    new CodeMarks(*editor);
    connect(editor, &SourceEditor::menuRequested, this, [this](QMenu* menu) {
        menu->addSeparator();
        menu->addActions(m_actions.mid(2));
    });
    showDriverMarks();
}

void CodeAssist::switchEditor()
{
    SourceEditor* editor = m_panel.currentEditor();
    if (editor && editor->isPython())
        editor = nullptr;
    for (EditorTool* tool : m_tools)
        tool->setEditor(editor);
    m_outline->setEditor(editor);
    for (QAction* action : m_actions)
        action->setEnabled(editor != nullptr);
    m_pause.start(0);
}

void CodeAssist::analyse()
{
    const QPointer editor = m_panel.currentEditor();
    if (!editor || editor->isPython())
        return;
    emit analysing();
    m_service->analyse(editor->path(), [this, editor](CodeAnalysis analysis, const Outcome& outcome) {
        if (!editor || editor != m_panel.currentEditor())
            return;
        CodeMarks::of(*editor).setAnalysis(analysis);
        m_outline->setOutline(std::move(analysis.outline), outcome);
        emit analysed();
    });
}

void CodeAssist::showDriverMarks()
{
    const Report* report = m_context.runs.isReportCurrent() ? m_context.runs.report() : nullptr;
    for (const auto* editor : m_panel.editors()) {
        // A tab can be seen here before it has been announced.
        if (auto* marks = editor->findChild<CodeMarks*>())
            marks->setDriverMarks(report ? driverMarks(*report, m_context.document.snapshot(), editor->path())
                                         : std::nullopt);
    }
}

} // namespace kiln

#include "widgets/debugging/editor_margin.h"

#include "core/session/debug_controller.h"
#include "widgets/common/labels.h"
#include "widgets/common/style/theme.h"
#include "widgets/editor/source_editor.h"

#include <QHelpEvent>
#include <QToolTip>

namespace kiln {

EditorMargin::EditorMargin(const Context& context, SourceEditor& editor)
    : QObject(&editor)
    , m_context(context)
    , m_editor(editor)
{
    editor.setMarginWidth(margin, 18);
    editor.setMarginSensitivity(margin, true);
    editor.setMarginMarkerMask(findingMargin, 1 << FindingMarker);
    editor.setMarginMarkerMask(margin, 1 << BreakpointMarker | 1 << CallerMarker | 1 << CurrentMarker);
    editor.markerDefine(SourceEditor::Circle, BreakpointMarker);
    editor.markerDefine(SourceEditor::RightArrow, CallerMarker);
    editor.markerDefine(SourceEditor::RightArrow, CurrentMarker);
    editor.indicatorDefine(SourceEditor::FullBoxIndicator, lineIndicator);
    editor.setIndicatorDrawUnder(true, lineIndicator);
    editor.viewport()->installEventFilter(this);

    DebugController& debugger = context.debugger;
    connect(&editor, &SourceEditor::marginClicked, this, [this](int, int row) { toggleBreakpoint(row + 1); });
    connect(&editor, &SourceEditor::linesChanged, this,
            [this] { m_context.debugger.setBreakpoints(m_editor.path(), linesWith(BreakpointMarker)); });
    connect(&editor, &SourceEditor::restyled, this, &EditorMargin::restyle);
    connect(&debugger, &DebugController::breakpointsChanged, this, &EditorMargin::showBreakpoints);
    connect(&debugger, &DebugController::changed, this, &EditorMargin::showStop);
    connect(&context.checks, &CheckController::changed, this, &EditorMargin::showFindings);
    restyle();
    showBreakpoints();
    showFindings();
    showStop();
}

void EditorMargin::restyle()
{
    const Colors& c = colors();
    m_editor.markerDefine(themedIcon("error", &Colors::error).pixmap({14, 14}, m_editor.devicePixelRatio()).toImage(),
                          FindingMarker);
    const auto paint = [this](Marker marker, const QColor& fill, const QColor& outline) {
        m_editor.setMarkerBackgroundColor(fill, marker);
        m_editor.setMarkerForegroundColor(outline, marker);
    };
    paint(BreakpointMarker, c.error, c.error);
    paint(CallerMarker, c.base, c.muted);
    paint(CurrentMarker, c.selection, c.text);
    QColor tint = c.accent;
    tint.setAlpha(60);
    m_editor.setIndicatorForegroundColor(tint, lineIndicator);
    m_editor.setIndicatorOutlineColor(tint, lineIndicator);
}

std::set<int> EditorMargin::linesWith(Marker marker) const
{
    std::set<int> lines;
    for (int row = -1; (row = m_editor.markerFindNext(row + 1, 1U << marker)) >= 0;)
        lines.insert(row + 1);
    return lines;
}

void EditorMargin::toggleBreakpoint(int line)
{
    std::set<int> lines = linesWith(BreakpointMarker);
    if (lines.erase(line) == 0)
        lines.insert(line);
    m_context.debugger.setBreakpoints(m_editor.path(), lines);
}

void EditorMargin::showBreakpoints()
{
    std::set<int> lines;
    for (const Breakpoint& breakpoint : m_context.debugger.breakpoints()) {
        if (breakpoint.file == m_editor.path())
            lines.insert(breakpoint.line);
    }
    if (lines == linesWith(BreakpointMarker))
        return;
    m_editor.markerDeleteAll(BreakpointMarker);
    for (const int line : lines)
        m_editor.markerAdd(line - 1, BreakpointMarker);
}

void EditorMargin::showFindings()
{
    m_editor.markerDeleteAll(FindingMarker);
    m_messages.clear();
    for (const Finding& finding : m_context.checks.state().findings) {
        for (const Site& site : finding.sites) {
            if (site.file == m_editor.path() && site.line > 0)
                m_messages.emplace_back(m_editor.markerAdd(site.line - 1, FindingMarker),
                                        qt(fmt::format("{}: {}", findingTitle(finding.kind), finding.message)));
        }
    }
    m_editor.setMarginWidth(findingMargin, m_messages.empty() ? 0 : 18);
}

void EditorMargin::showStop()
{
    const DebugController& debugger = m_context.debugger;
    for (const Marker marker : {CallerMarker, CurrentMarker})
        m_editor.markerDeleteAll(marker);
    m_editor.send(SourceEditor::SCI_SETINDICATORCURRENT, lineIndicator);
    m_editor.send(SourceEditor::SCI_INDICATORCLEARRANGE, 0, m_editor.length());
    if (debugger.phase() != DebugController::Phase::Stopped)
        return;
    const std::vector<DebugFrame>& frames = debugger.state().frames;
    for (std::size_t i = 0; i < frames.size(); ++i) {
        const int row = debugger.presentLine(frames[i].file, frames[i].line) - 1;
        if (frames[i].file != m_editor.path() || row < 0)
            continue;
        m_editor.markerAdd(row, i == 0 ? CurrentMarker : CallerMarker);
        const long start = m_editor.send(SourceEditor::SCI_GETLINEINDENTPOSITION, row);
        if (i == debugger.wishes().frame)
            m_editor.send(SourceEditor::SCI_INDICATORFILLRANGE, start,
                          m_editor.send(SourceEditor::SCI_GETLINEENDPOSITION, row) - start);
    }
}

bool EditorMargin::eventFilter(QObject*, QEvent* event)
{
    const auto* help = event->type() == QEvent::ToolTip ? static_cast<QHelpEvent*>(event) : nullptr;
    int width = 0;
    for (int number = 0; help && number <= findingMargin; ++number)
        width += m_editor.marginWidth(number);
    if (!help || help->x() >= width)
        return false;
    const long row = m_editor.send(SourceEditor::SCI_LINEFROMPOSITION,
                                   m_editor.send(SourceEditor::SCI_POSITIONFROMPOINT, help->x(), help->y()));
    QStringList texts;
    for (const auto& [handle, text] : m_messages) {
        if (m_editor.markerLine(handle) == row && !texts.contains(text))
            texts << text;
    }
    QToolTip::showText(help->globalPos(),
                       toolTipOf(texts.isEmpty() ? tr("Click to set or remove a breakpoint (F9)") : texts.join('\n')),
                       &m_editor);
    return true;
}

} // namespace kiln

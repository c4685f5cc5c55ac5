#include "widgets/debugging/editor_margin.h"

#include "core/session/debug_controller.h"
#include "core/session/replay_controller.h"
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
    editor.setMarginMarkerMask(margin, 1 << ProbeMarker | 1 << BreakpointMarker | 1 << ConditionMarker
                                           | 1 << CallerMarker | 1 << CurrentMarker);
    editor.markerDefine(SourceEditor::Circle, BreakpointMarker);
    editor.markerDefine(SourceEditor::Circle, ConditionMarker);
    editor.markerDefine(SourceEditor::SmallRectangle, ProbeMarker);
    editor.markerDefine(SourceEditor::RightArrow, CallerMarker);
    editor.markerDefine(SourceEditor::RightArrow, CurrentMarker);
    editor.indicatorDefine(SourceEditor::FullBoxIndicator, lineIndicator);
    editor.setIndicatorDrawUnder(true, lineIndicator);
    editor.viewport()->installEventFilter(this);

    DebugController& debugger = context.debugger;
    connect(&editor, &SourceEditor::marginClicked, this, [this](int, int row) { toggleBreakpoint(row + 1); });
    connect(&editor, &SourceEditor::linesChanged, this, &EditorMargin::followLines);
    connect(&context.replay, &ReplayController::probesChanged, this, &EditorMargin::showProbes);
    connect(&editor, &SourceEditor::restyled, this, &EditorMargin::restyle);
    connect(&debugger, &DebugController::breakpointsChanged, this, &EditorMargin::showBreakpoints);
    connect(&debugger, &DebugController::changed, this, &EditorMargin::showStop);
    connect(&context.checks, &CheckController::changed, this, &EditorMargin::showFindings);
    restyle();
    showBreakpoints();
    showProbes();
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
    paint(ConditionMarker, c.warning, c.error);
    paint(ProbeMarker, c.accent, c.accent);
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

std::map<int, std::string> EditorMargin::conditions() const
{
    std::map<int, std::string> byLine;
    for (const auto& [handle, condition] : m_conditions) {
        if (const int row = m_editor.markerLine(handle); row >= 0)
            byLine[row + 1] = condition;
    }
    return byLine;
}

void EditorMargin::toggleBreakpoint(int line)
{
    std::map<int, std::string> lines = conditions();
    if (lines.erase(line) == 0)
        lines[line] = {};
    m_context.debugger.setBreakpoints(m_editor.path(), lines);
}

void EditorMargin::setCondition(int line, const std::string& condition)
{
    std::map<int, std::string> lines = conditions();
    lines[line] = condition;
    m_context.debugger.setBreakpoints(m_editor.path(), lines);
}

void EditorMargin::followLines()
{
    m_context.debugger.setBreakpoints(m_editor.path(), conditions());
    for (const auto& [handle, name] : m_probes) {
        if (const int row = m_editor.markerLine(handle); row >= 0)
            m_context.replay.moveProbe(name, row + 1);
    }
}

void EditorMargin::showBreakpoints()
{
    for (const auto& entry : std::exchange(m_conditions, {}))
        m_editor.markerDeleteHandle(entry.first);
    for (const auto& [file, line, condition] : m_context.debugger.breakpoints()) {
        if (file == m_editor.path())
            m_conditions[m_editor.markerAdd(line - 1, condition.empty() ? BreakpointMarker : ConditionMarker)] =
                condition;
    }
}

void EditorMargin::showProbes()
{
    m_editor.markerDeleteAll(ProbeMarker);
    m_probes.clear();
    for (const Probe& probe : m_context.replay.probes()) {
        if (probe.expression.file == m_editor.path())
            m_probes[m_editor.markerAdd(probe.expression.line - 1, ProbeMarker)] = probe.name;
    }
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
    if (const std::string condition = conditions()[static_cast<int>(row) + 1]; !condition.empty())
        texts << tr("Stops if %1").arg(qt(condition));
    QToolTip::showText(help->globalPos(),
                       toolTipOf(texts.isEmpty() ? tr("Click to set or remove a breakpoint (F9)") : texts.join('\n')),
                       &m_editor);
    return true;
}

} // namespace kiln

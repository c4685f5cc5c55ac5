#include "widgets/editor/assist/symbol_tool.h"

#include "core/session/code_controller.h"
#include "core/session/document.h"
#include "widgets/common/labels.h"
#include "widgets/common/navigation.h"
#include "widgets/common/style/theme.h"
#include "widgets/editor/assist/code_marks.h"
#include "widgets/editor/assist/code_text.h"
#include "widgets/editor/assist/popups.h"

#include <QKeyEvent>

namespace kiln {

SymbolTool::SymbolTool(const Context& context, CodeController& service, QWidget* window, QObject* parent)
    : EditorTool(parent)
    , m_context(context)
    , m_service(service)
    , m_tip(new Tip(tr("Symbol"), window))
{
    connect(&m_rest, &QTimer::timeout, this, [this] {
        if (const long position = editor() ? positionAt(m_mouse) : -1; position >= 0)
            describe(position, false);
    });
    connect(&context.document, &Document::revised, this, &SymbolTool::dismiss);
    connect(&context.document, &Document::opened, this, [this] { m_origins.clear(); });
}

void SymbolTool::describeAtCaret()
{
    if (!editor())
        return;
    editor()->setFocus();
    const long caret = caretOf(*editor());
    const bool endsWord = !isWordByte(byteAt(*editor(), caret)) && isWordByte(byteAt(*editor(), caret - 1));
    describe(endsWord ? caret - 1 : caret, true);
}

void SymbolTool::goToDefinition()
{
    if (!editor())
        return;
    editor()->setFocus();
    jumpFrom(caretOf(*editor()));
}

void SymbolTool::goBack()
{
    if (m_origins.empty())
        return;
    const Origin origin = m_origins.back();
    m_origins.pop_back();
    emit m_context.navigation.sourceRequested(origin.path, origin.line, origin.column);
}

void SymbolTool::dismiss()
{
    m_rest.stop();
    m_anchor.reset();
    m_tip->hide();
}

void SymbolTool::follow()
{
    if (m_anchor && m_tip->isVisible() && cellAt(*editor(), m_anchor->position) != m_anchor->cell)
        dismiss();
}

bool SymbolTool::takeKey(const QKeyEvent& key)
{
    const bool closes = key.key() == Qt::Key_Escape && m_tip->isVisible();
    if (key.key() != Qt::Key_Control)
        dismiss();
    return closes;
}

bool SymbolTool::eventFilter(QObject* watched, QEvent* event)
{
    if (!editor() || watched != editor()->viewport())
        return EditorTool::eventFilter(watched, event);
    if (event->type() == QEvent::MouseMove) {
        if (const auto* mouse = static_cast<QMouseEvent*>(event); mouse->buttons() == Qt::NoButton)
            mouseMoved(mouse->position().toPoint());
    } else if (event->type() == QEvent::MouseButtonPress) {
        dismiss();
        const auto* mouse = static_cast<QMouseEvent*>(event);
        const long position = positionAt(mouse->position().toPoint());
        if (mouse->button() == Qt::LeftButton && mouse->modifiers() == Qt::ControlModifier && position >= 0) {
            editor()->send(SourceEditor::SCI_GOTOPOS, position);
            goToDefinition();
            return true;
        }
    } else if (event->type() == QEvent::Leave) {
        m_rest.stop();
        if (m_followsMouse)
            dismiss();
    }
    return false;
}

long SymbolTool::positionAt(QPoint point) const
{
    return editor()->send(SourceEditor::SCI_CHARPOSITIONFROMPOINTCLOSE, point.x(), point.y());
}

void SymbolTool::mouseMoved(QPoint point)
{
    if (std::exchange(m_mouse, point) == point)
        return;
    if (m_anchor && m_followsMouse) {
        if (const long position = positionAt(point);
            position >= 0 && wordStart(*editor(), position) == m_anchor->position)
            return;
        dismiss();
    }
    m_rest.start();
}

void SymbolTool::anchorAt(long position)
{
    dismiss();
    const long start = wordStart(*editor(), position);
    m_anchor = {start, cellAt(*editor(), start)};
}

void SymbolTool::describe(long position, bool isRequested)
{
    anchorAt(position);
    m_followsMouse = !isRequested;
    QStringList parts;
    for (const CodeMark& mark : CodeMarks::of(*editor()).at(position))
        parts << plainHtml(mark.message, mark.severity == Severity::Error ? colors().error : colors().warning);
    if (!parts.isEmpty())
        m_tip->display(parts.join("<br>"), *editor(), m_anchor->position, Side::Below);
    if (!isRequested && !isWordByte(byteAt(*editor(), position)))
        return;
    m_service.describe(editor()->path(), static_cast<std::size_t>(position),
                       [this, parts, isRequested, start = m_anchor->position](const SymbolAnswer& answer,
                                                                              const Outcome& outcome) mutable {
                           if (!m_anchor || m_anchor->position != start || !editor())
                               return;
                           if (!answer.symbol.description.empty())
                               parts << plainHtml(answer.symbol.description, colors().text);
                           if (!parts.isEmpty())
                               m_tip->display(parts.join("<br>"), *editor(), start, Side::Below);
                           else if (isRequested)
                               notify(outcome.ok() ? tr("Nothing is known about this.").toStdString()
                                                   : outcome.message);
                       });
}

void SymbolTool::jumpFrom(long position)
{
    anchorAt(position);
    m_followsMouse = false;
    m_service.describe(
        editor()->path(), static_cast<std::size_t>(position),
        [this, position](const SymbolAnswer& answer, const Outcome& outcome) {
            const CodeSymbol& symbol = answer.symbol;
            if (!m_anchor || !editor())
                return;
            if (!outcome.ok())
                return notify(outcome.message);
            if (symbol.isBuiltin)
                return notify(tr("%1 is built into OpenCL C.").arg(qt(symbol.name)).toStdString());
            if (symbol.file == preludeName)
                return notify(
                    tr("%1 comes from the program's defines or typedefs.").arg(qt(symbol.name)).toStdString());
            if (symbol.file.empty())
                return notify(tr("No definition was found.").toStdString());
            dismiss();
            const LineAndColumn from = lineAndColumn(editor()->bytes(), static_cast<std::size_t>(position));
            m_origins.push_back({editor()->path(), from.line, from.column});
            emit m_context.navigation.sourceRequested(symbol.file, answer.place.line, answer.place.column);
        });
}

void SymbolTool::notify(std::string_view text)
{
    m_tip->display(plainHtml(text, colors().muted), *editor(), m_anchor->position, Side::Below);
}

} // namespace kiln

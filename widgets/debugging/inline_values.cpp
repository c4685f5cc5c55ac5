#include "widgets/debugging/inline_values.h"

#include "core/session/debug_controller.h"
#include "widgets/common/labels.h"
#include "widgets/common/style/theme.h"
#include "widgets/editor/source_editor.h"

#include <QEvent>
#include <QPainter>
#include <QRegularExpression>

namespace kiln {

InlineValues::InlineValues(const DebugController& debugger, SourceEditor& editor)
    : QWidget(editor.viewport())
    , m_debugger(debugger)
    , m_editor(editor)
{
    setAttribute(Qt::WA_TransparentForMouseEvents);
    editor.viewport()->installEventFilter(this);
    connect(&debugger, &DebugController::changed, this, &InlineValues::collect);
    collect();
}

// Each variable stands once, at the last line so far that mentions it.
void InlineValues::collect()
{
    if (m_debugger.phase() == DebugController::Phase::Running)
        return;
    m_texts.clear();
    const std::vector<DebugFrame>& frames = m_debugger.state().frames;
    const DebugFrame* frame =
        frames.empty() ? nullptr : &frames[std::min<std::size_t>(m_debugger.wishes().frame, frames.size() - 1)];
    if (frame && frame->file == m_editor.path() && !m_debugger.isOutdated()) {
        static const QRegularExpression word(R"((?<![\w.])[A-Za-z_]\w*)");
        std::set<std::string> shown;
        for (int line = frame->line; line >= std::max(frame->functionLine, frame->line - 200); --line) {
            for (const QRegularExpressionMatch& match : word.globalMatch(m_editor.text(line - 1).section("//", 0, 0))) {
                const DebugValue* value = findNamed(frame->variables, match.captured().toStdString());
                if (value && !value->isError && value->text != "&" + value->name + "[0]"
                    && shown.insert(value->name).second)
                    m_texts[line] += (m_texts[line].isEmpty() ? "" : ",  ") + qt(value->name + " = " + value->text);
            }
        }
    }
    resize(parentWidget()->size());
    setVisible(!m_texts.empty());
    update();
}

void InlineValues::paintEvent(QPaintEvent*)
{
    QPainter painter(this);
    QFont slanted = font();
    slanted.setItalic(true);
    painter.setFont(slanted);
    painter.setPen(colors().accent);
    for (const auto& [line, text] : m_texts) {
        const long end = m_editor.send(SourceEditor::SCI_GETLINEENDPOSITION, line - 1);
        const int x = static_cast<int>(m_editor.send(SourceEditor::SCI_POINTXFROMPOSITION, 0, end)) + 18;
        const QRect room(x, static_cast<int>(m_editor.send(SourceEditor::SCI_POINTYFROMPOSITION, 0, end)), width() - x,
                         m_editor.textHeight(0));
        if (m_editor.send(SourceEditor::SCI_GETLINEVISIBLE, line - 1))
            painter.drawText(room, Qt::AlignVCenter,
                             painter.fontMetrics().elidedText(text, Qt::ElideRight, room.width()));
    }
}

bool InlineValues::eventFilter(QObject*, QEvent* event)
{
    if (event->type() == QEvent::Resize)
        resize(parentWidget()->size());
    return false;
}

} // namespace kiln

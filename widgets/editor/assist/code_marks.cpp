#include "widgets/editor/assist/code_marks.h"

#include "core/model/text.h"
#include "widgets/common/style/theme.h"
#include "widgets/editor/assist/code_text.h"
#include "widgets/editor/source_editor.h"

#include <QEvent>

namespace kiln {
namespace {

using Sci = QsciScintillaBase;

constexpr int errorStyle = 230, warningStyle = 231; // above the lexer's and the profile margin's

/// Gives an empty span something to underline.
TextSpan widened(const SourceEditor& editor, TextSpan span)
{
    if (span.end > span.begin)
        return span;
    long begin = std::min<long>(static_cast<long>(span.begin), editor.length());
    // A missing semicolon has nothing of its own.
    while (begin > 0 && contains(std::array{'\0', '\r', '\n'}, byteAt(editor, begin)))
        begin = editor.send(Sci::SCI_POSITIONBEFORE, begin);
    const long end = std::max(wordEnd(editor, begin), editor.send(Sci::SCI_POSITIONAFTER, begin));
    return {static_cast<std::size_t>(begin), static_cast<std::size_t>(end)};
}

void fill(const SourceEditor& editor, CodeMarks::Indicator indicator, TextSpan span, long value = 1)
{
    editor.send(Sci::SCI_SETINDICATORCURRENT, indicator);
    editor.send(Sci::SCI_SETINDICATORVALUE, value);
    editor.send(Sci::SCI_INDICATORFILLRANGE, static_cast<long>(span.begin), static_cast<long>(span.end - span.begin));
    editor.send(Sci::SCI_SETINDICATORVALUE, 1);
}

/// Adds only line breaks, so that removing them gives the original message back.
QString brokenAt(qsizetype columns, QString text)
{
    for (qsizetype start = 0; text.size() - start > columns;) {
        const qsizetype space = text.lastIndexOf(' ', start + columns - 1);
        start = space > start ? space + 1 : start + columns;
        text.insert(start++, '\n');
    }
    return text;
}

} // namespace

CodeMarks::CodeMarks(SourceEditor& editor)
    : QObject(&editor)
    , m_editor(editor)
{
    editor.setAnnotationDisplay(SourceEditor::AnnotationIndented);
    editor.indicatorDefine(SourceEditor::TextColorIndicator, Inactive);
    editor.indicatorDefine(SourceEditor::SquigglePixmapIndicator, Warning);
    editor.indicatorDefine(SourceEditor::SquigglePixmapIndicator, Error);
    connect(&editor, &SourceEditor::restyled, this, &CodeMarks::restyle);
    editor.viewport()->installEventFilter(this);
    restyle();
}

CodeMarks& CodeMarks::of(const SourceEditor& editor)
{
    return *editor.findChild<CodeMarks*>({}, Qt::FindDirectChildrenOnly);
}

void CodeMarks::restyle()
{
    const Colors& c = colors();
    const auto fade = [](int text, int paper) { return (2 * text + paper) / 3; };
    const QColor faint(fade(c.comment.red(), c.base.red()), fade(c.comment.green(), c.base.green()),
                       fade(c.comment.blue(), c.base.blue()));
    m_editor.setIndicatorForegroundColor(faint, Inactive);
    m_editor.setIndicatorForegroundColor(c.warning, Warning);
    m_editor.setIndicatorForegroundColor(c.error, Error);
    for (const int style : {errorStyle, warningStyle}) {
        m_editor.SendScintilla(Sci::SCI_STYLESETFONT, style, editorFont().family().toUtf8().constData());
        m_editor.send(Sci::SCI_STYLESETSIZEFRACTIONAL, style,
                      std::lround(editorFont().pointSizeF() * +Sci::SC_FONT_SIZE_MULTIPLIER));
        m_editor.SendScintilla(Sci::SCI_STYLESETFORE, style, style == errorStyle ? c.error : c.warning);
        m_editor.SendScintilla(Sci::SCI_STYLESETBACK, style, c.base);
    }
    wrapMessages();
}

void CodeMarks::setDriverMarks(const std::optional<std::vector<CodeMark>>& marks)
{
    if (std::exchange(m_showsDriver, marks.has_value()))
        m_editor.send(Sci::SCI_ANNOTATIONCLEARALL);
    if (!marks)
        return; // the squiggles stay until libclang has newer ones
    underline(*marks);
    annotate(m_shown);
    wrapMessages();
}

void CodeMarks::setAnalysis(const CodeAnalysis& analysis)
{
    clear(Inactive);
    for (const TextSpan span : analysis.inactive)
        fill(m_editor, Inactive, span);
    if (!m_showsDriver)
        underline(analysis.marks);
}

void CodeMarks::clear(Indicator indicator)
{
    m_editor.send(Sci::SCI_SETINDICATORCURRENT, indicator);
    m_editor.send(Sci::SCI_INDICATORCLEARRANGE, 0, m_editor.length());
}

void CodeMarks::underline(const std::vector<CodeMark>& marks)
{
    clear(Warning);
    clear(Error);
    m_shown.clear();
    for (CodeMark mark : marks) {
        mark.span = widened(m_editor, mark.span);
        // Scintilla holds one value for a position.
        const auto same = std::ranges::find_if(
            m_shown, [&](const CodeMark& other) { return other.span == mark.span && other.severity == mark.severity; });
        if (same == m_shown.end()) {
            m_shown.push_back(mark);
            fill(m_editor, mark.severity == Severity::Error ? Error : Warning, mark.span, std::ssize(m_shown));
        } else if (same->message.find(mark.message) == std::string::npos) {
            same->message += "\n" + mark.message;
        }
    }
}

void CodeMarks::annotate(const std::vector<CodeMark>& marks)
{
    for (const CodeMark& mark : marks) {
        const long row = m_editor.send(Sci::SCI_LINEFROMPOSITION, static_cast<long>(mark.span.begin));
        const bool isError = mark.severity == Severity::Error;
        const bool hasOne = m_editor.send(Sci::SCI_ANNOTATIONGETLINES, row) > 0;
        if (!hasOne || (isError && m_editor.send(Sci::SCI_ANNOTATIONGETSTYLE, row) != errorStyle)) {
            m_editor.SendScintilla(Sci::SCI_ANNOTATIONSETTEXT, row,
                                   mark.message.substr(0, mark.message.find('\n')).c_str());
            m_editor.send(Sci::SCI_ANNOTATIONSETSTYLE, row, isError ? errorStyle : warningStyle);
        }
    }
}

// Scintilla does not wrap annotations. They move with their lines, so each is read back from where it is now.
void CodeMarks::wrapMessages()
{
    if (!m_showsDriver)
        return;
    const QByteArray sample(100, 'm');
    const long sampleWidth = std::max(1L, m_editor.SendScintilla(Sci::SCI_TEXTWIDTH, errorStyle, sample.constData()));
    const long margin = m_editor.send(Sci::SCI_POINTXFROMPOSITION, 0, 0) + m_editor.send(Sci::SCI_GETXOFFSET);
    const long columns = (m_editor.viewport()->width() - margin) * sample.size() / sampleWidth - 2;
    for (int row = 0; row < m_editor.lines(); ++row) {
        if (m_editor.send(Sci::SCI_ANNOTATIONGETLINES, row) == 0)
            continue;
        const QString shown = m_editor.annotation(row);
        const QString text = brokenAt(std::max(20L, columns - m_editor.indentation(row)), QString(shown).remove('\n'));
        if (text != shown)
            m_editor.SendScintilla(Sci::SCI_ANNOTATIONSETTEXT, row, text.toUtf8().constData());
    }
}

bool CodeMarks::eventFilter(QObject* watched, QEvent* event)
{
    // A change of height can resize the viewport again, which must not happen inside this event.
    if (event->type() == QEvent::Resize)
        QMetaObject::invokeMethod(this, &CodeMarks::wrapMessages, Qt::QueuedConnection);
    return QObject::eventFilter(watched, event);
}

std::vector<CodeMark> CodeMarks::at(long position) const
{
    std::vector<CodeMark> marks;
    for (const Indicator indicator : {Error, Warning}) {
        const long value = m_editor.send(Sci::SCI_INDICATORVALUEAT, indicator, position);
        if (value > 0 && value <= std::ssize(m_shown)) {
            const CodeMark& mark = m_shown[static_cast<std::size_t>(value - 1)];
            marks.push_back({mark.severity, {}, mark.message});
        }
    }
    return marks;
}

} // namespace kiln

#include "widgets/editor/source_editor.h"

#include "widgets/common/labels.h"
#include "widgets/common/theme.h"
#include "widgets/editor/opencl_lexer.h"

namespace kiln {

SourceEditor::SourceEditor(std::string path, std::string_view text, QWidget* parent)
    : TextView(parent)
    , m_path(std::move(path))
{
    setAccessibleName(tr("Source of %1").arg(fileNameOf(m_path)));
    setLexer(new OpenClLexer(this));
    // The lexer knows nothing of the program's defines, and would grey out the wrong branches.
    SendScintilla(SCI_SETPROPERTY, "lexer.cpp.track.preprocessor", "0");
    setBytes(text);
    setReadOnly(false);
    send(SCI_SETUNDOCOLLECTION, 1);
    setModified(false);

    // New lines end and are indented as the file's own are.
    const auto firstEnd = text.find_first_of("\r\n");
    const std::string_view ending = firstEnd == std::string_view::npos ? "\n" : text.substr(firstEnd, 2);
    setEolMode(ending == "\r\n" ? EolWindows : ending.front() == '\r' ? EolMac : EolUnix);
    setIndentationsUseTabs(text.find("\n\t") < text.find("\n  "));
    setTabWidth(4);
    setAutoIndent(true);
    setBackspaceUnindents(true);
    setBraceMatching(SloppyBraceMatch);
    setCaretLineVisible(true);
    setExtraAscent(1);
    setExtraDescent(1);
    setMarginLineNumbers(0, true);

    connect(this, &QsciScintilla::linesChanged, this, &SourceEditor::fitMargin);
    followTheme(this, [this] { restyle(); });
}

void SourceEditor::restyle()
{
    const Colors& c = colors();
    static_cast<OpenClLexer*>(lexer())->restyle();
    SendScintilla(SCI_STYLESETBACK, STYLE_DEFAULT, c.base);
    setMarginsFont(codeFont());
    setMarginsBackgroundColor(c.base);
    setMarginsForegroundColor(c.comment);
    setCaretLineBackgroundColor(c.line);
    setMatchedBraceBackgroundColor(c.selection);
    setMatchedBraceForegroundColor(c.text);
    setUnmatchedBraceBackgroundColor(c.base);
    setUnmatchedBraceForegroundColor(c.error);
    for (const int style : {+STYLE_BRACELIGHT, +STYLE_BRACEBAD}) {
        SendScintilla(SCI_STYLESETFONT, style, codeFont().family().toUtf8().constData());
        send(SCI_STYLESETSIZEFRACTIONAL, style, std::lround(codeFont().pointSizeF() * +SC_FONT_SIZE_MULTIPLIER));
    }
    fitMargin();
    emit restyled();
}

void SourceEditor::fitMargin()
{
    setMarginWidth(0, QString::number(std::max(lines(), 100)) + "0");
}

long SourceEditor::positionOf(int line, int column) const
{
    const long row = std::clamp(line - 1, 0, lines() - 1);
    const long start = send(SCI_POSITIONFROMLINE, row);
    const long end = send(SCI_GETLINEENDPOSITION, row);
    const long position = column > 1 ? send(SCI_POSITIONRELATIVE, start, column - 1) : start;
    return position < start ? end : std::min(position, end);
}

void SourceEditor::goTo(int line, int column)
{
    const long position = positionOf(line, column);
    const long row = send(SCI_LINEFROMPOSITION, position);
    send(SCI_ENSUREVISIBLE, row);
    send(SCI_GOTOPOS, position);
    send(SCI_VERTICALCENTRECARET);
    setFocus();
}

} // namespace kiln

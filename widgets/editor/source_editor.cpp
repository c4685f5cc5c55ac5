#include "widgets/editor/source_editor.h"

#include "core/sources/embedded.h"
#include "widgets/common/labels.h"
#include "widgets/common/opencl_lexer.h"
#include "widgets/common/style/theme.h"
#include "widgets/editor/bulk_edit.h"
#include "widgets/editor/python_lexer.h"

#include <QKeyEvent>
#include <QMenu>
#include <Qsci/qscicommand.h>
#include <Qsci/qscicommandset.h>

namespace kiln {
namespace {

constexpr int foldMargin = 2;

} // namespace

SourceEditor::SourceEditor(std::string path, std::string_view text)
    : m_path(std::move(path))
    , m_isPython(m_path.ends_with(".py") && !attempt([&] { embeddedSourceOf(m_path, text); }).ok())
{
    setAccessibleName(tr("Source of %1").arg(fileNameOf(m_path)));
    const auto highlightWith = [this](auto* highlighter) {
        m_restyleLexer = [highlighter] { highlighter->restyle(); };
        m_restyleLexer(); // or its own fonts would be looked for first
        setLexer(highlighter);
    };
    isPython() ? highlightWith(new PythonLexer(this)) : highlightWith(new OpenClLexer(this));
    // The lexer knows nothing of the program's defines, and would grey out the wrong branches.
    SendScintilla(SCI_SETPROPERTY, "lexer.cpp.track.preprocessor", "0");
    setBytes(text);
    setReadOnly(false);
    send(SCI_SETUNDOCOLLECTION, 1);
    setModified(false);

    adoptStyleOf(text);
    setTabWidth(4);
    setBackspaceUnindents(true);
    setBraceMatching(SloppyBraceMatch);
    setCaretLineVisible(true);
    setExtraAscent(1);
    setExtraDescent(1);
    setMarginLineNumbers(0, true);
    setFolding(PlainFoldStyle, foldMargin);
    setMarginWidth(foldMargin, 12);
    send(SCI_SETMARGINLEFT, 0, 2);
    send(SCI_MARKERDEFINE, SC_MARKNUM_FOLDER, SC_MARK_ARROW);
    send(SCI_MARKERDEFINE, SC_MARKNUM_FOLDEROPEN, SC_MARK_ARROWDOWN);
    send(SCI_MARKERDEFINE, SC_MARKNUM_FOLDEREND, SC_MARK_ARROW);
    send(SCI_MARKERDEFINE, SC_MARKNUM_FOLDEROPENMID, SC_MARK_ARROWDOWN);
    // These belong to the window's menus.
    for (const Qt::Key key :
         {Qt::Key_Slash, Qt::Key_BracketLeft, Qt::Key_BracketRight, Qt::Key_Plus, Qt::Key_Minus, Qt::Key_L}) {
        if (QsciCommand* command = standardCommands()->boundTo((Qt::CTRL | key).toCombined()))
            command->setKey(0);
    }
    for (const auto command : {QsciCommand::Undo, QsciCommand::Redo, QsciCommand::LineTranspose, QsciCommand::LineCopy,
                               QsciCommand::HomeDisplay}) {
        standardCommands()->find(command)->setKey(0);
        standardCommands()->find(command)->setAlternateKey(0);
    }

    connect(this, &QsciScintilla::linesChanged, this, &SourceEditor::fitMargin);
    connect(this, &QsciScintilla::SCN_CHARADDED, this, &SourceEditor::indentAfter);
    connect(this, &QsciScintilla::SCN_ZOOM, this, &SourceEditor::fitMargin);
    followTheme(this, [this] { restyle(); });
}

/// Makes new lines use the file's own line ends and indentation.
void SourceEditor::adoptStyleOf(std::string_view text)
{
    const auto firstEnd = text.find_first_of("\r\n");
    const std::string_view ending = firstEnd == std::string_view::npos ? "\n" : text.substr(firstEnd, 2);
    setEolMode(ending == "\r\n" ? EolWindows : ending.front() == '\r' ? EolMac : EolUnix);

    const std::string opening = isPython() ? ":" : "{";
    const auto block = std::min(text.find(opening + "\n"), text.find(opening + "\r\n"));
    const std::string_view inside = block == std::string_view::npos ? "" : text.substr(text.find('\n', block) + 1);
    const std::size_t spaces = inside.find_first_not_of(' ');
    setIndentationsUseTabs(inside.starts_with('\t'));
    setIndentationWidth(spaces >= 2 && spaces <= 8 ? static_cast<int>(spaces) : 4);
}

// QScintilla's own indentation reads the highlighting, which lags behind fast typing.
void SourceEditor::indentAfter(int character)
{
    const long caret = send(SCI_GETCURRENTPOS);
    const auto row = static_cast<int>(send(SCI_LINEFROMPOSITION, caret));
    if (character == '}' && send(SCI_GETLINEINDENTPOSITION, row) == caret - 1) {
        send(SCI_COLOURISE, 0, caret); // braces in comments must not match
        if (const long opening = send(SCI_BRACEMATCH, caret - 1); opening >= 0)
            setIndentation(row, indentation(static_cast<int>(send(SCI_LINEFROMPOSITION, opening))));
    } else if (character == lineEnd().back() && row > 0) {
        const bool opens = text(row - 1).section(commentMark(), 0, 0).trimmed().endsWith(isPython() ? ':' : '{');
        const bool closes = text(row).trimmed().startsWith('}');
        setIndentation(row, indentation(row - 1) + (opens && !closes ? indentationWidth() : 0));
        // A new line after a folded one would otherwise stand above a hidden body.
        if (row + 1 < lines() && !send(SCI_GETLINEVISIBLE, row + 1)) {
            recolor();
            send(SCI_ENSUREVISIBLE, row + 1);
        }
        select(send(SCI_GETLINEINDENTPOSITION, row), send(SCI_GETLINEINDENTPOSITION, row));
    }
}

std::string_view SourceEditor::lineEnd() const
{
    return eolMode() == EolWindows ? "\r\n" : eolMode() == EolMac ? "\r" : "\n";
}

void SourceEditor::replaceBytes(long start, long end, std::string_view bytes)
{
    send(SCI_SETTARGETRANGE, start, end);
    SendScintilla(SCI_REPLACETARGET, bytes.size(), bytes.empty() ? "" : bytes.data());
}

void SourceEditor::changeTo(std::string_view text)
{
    const std::string old = bytes();
    const auto head = std::ranges::mismatch(old, text).in1 - old.begin();
    const auto tail =
        std::mismatch(old.rbegin(), old.rend() - head, text.rbegin(), text.rend() - head).first - old.rbegin();
    replaceBytes(head, std::ssize(old) - tail, text.substr(head, text.size() - head - tail));
    adoptStyleOf(text);
}

void SourceEditor::toggleComment()
{
    const long start = send(SCI_GETSELECTIONSTART);
    // A selection that ends at the start of a line does not take that line along.
    const long last = send(SCI_LINEFROMPOSITION, std::max(start, send(SCI_GETSELECTIONEND) - 1));
    const std::string text = bytes(), mark = commentMark();
    std::vector<long> rows;
    long column = std::numeric_limits<long>::max();
    bool areComments = true;
    for (long row = send(SCI_LINEFROMPOSITION, start); row <= last; ++row) {
        const long code = send(SCI_GETLINEINDENTPOSITION, row);
        if (code == send(SCI_GETLINEENDPOSITION, row))
            continue;
        rows.push_back(row);
        column = std::min(column, code - send(SCI_POSITIONFROMLINE, row));
        areComments = areComments && text.compare(code, mark.size(), mark) == 0;
    }
    const BulkEdit edit(*this);
    beginUndoAction();
    for (auto row = rows.rbegin(); row != rows.rend(); ++row) { // backwards, so that `text` still tells the positions
        const long at = areComments ? send(SCI_GETLINEINDENTPOSITION, *row) : send(SCI_POSITIONFROMLINE, *row) + column;
        if (areComments)
            send(SCI_DELETERANGE, at, std::ssize(mark) + (text.compare(at + mark.size(), 1, " ") == 0 ? 1 : 0));
        else
            replaceBytes(at, at, mark + " ");
    }
    endUndoAction();
}

void SourceEditor::undo()
{
    const BulkEdit edit(*this);
    TextView::undo();
}

void SourceEditor::redo()
{
    const BulkEdit edit(*this);
    TextView::redo();
}

void SourceEditor::cut()
{
    const BulkEdit edit(*this);
    TextView::cut();
}

void SourceEditor::paste()
{
    const BulkEdit edit(*this);
    TextView::paste();
}

void SourceEditor::toggleFold()
{
    recolor(); // lines that were never shown have no fold level yet
    long row = send(SCI_LINEFROMPOSITION, send(SCI_GETCURRENTPOS));
    if (!(send(SCI_GETFOLDLEVEL, row) & SC_FOLDLEVELHEADERFLAG))
        row = send(SCI_GETFOLDPARENT, row);
    if (row < 0)
        return;
    select(send(SCI_GETLINEENDPOSITION, row), send(SCI_GETLINEENDPOSITION, row));
    send(SCI_TOGGLEFOLD, row);
}

void SourceEditor::keyPressEvent(QKeyEvent* event)
{
    if (event->key() == Qt::Key_Escape && !isListActive() && !isCallTipActive())
        emit escapePressed();
    const BulkEdit edit(*this); // Tab changes each selected line, and so does typing into a column
    TextView::keyPressEvent(event);
}

void SourceEditor::contextMenuEvent(QContextMenuEvent* event)
{
    if (event->reason() == QContextMenuEvent::Mouse && !hasSelectedText()) {
        const long position = send(SCI_POSITIONFROMPOINT, event->x(), event->y());
        select(position, position);
    }
    auto* menu = new QMenu(this);
    menu->setAttribute(Qt::WA_DeleteOnClose);
    emit menuRequested(menu);
    menu->popup(event->globalPos());
}

void SourceEditor::restyle()
{
    const Colors& c = colors();
    m_restyleLexer();
    SendScintilla(SCI_STYLESETBACK, STYLE_DEFAULT, c.base);
    setMarginsFont(editorFont());
    setMarginsBackgroundColor(c.base);
    setMarginsForegroundColor(c.comment);
    setFoldMarginColors(c.base, c.base);
    for (unsigned marker = SC_MARKNUM_FOLDEREND; marker <= SC_MARKNUM_FOLDEROPEN; ++marker) {
        const bool isFolded = marker == SC_MARKNUM_FOLDER || marker == SC_MARKNUM_FOLDEREND;
        SendScintilla(SCI_MARKERSETFORE, marker, isFolded ? c.accent : c.border);
        SendScintilla(SCI_MARKERSETBACK, marker, isFolded ? c.accent : c.border);
    }
    setCaretLineBackgroundColor(c.line);
    setMatchedBraceBackgroundColor(c.selection);
    setMatchedBraceForegroundColor(c.text);
    setUnmatchedBraceBackgroundColor(c.base);
    setUnmatchedBraceForegroundColor(c.error);
    for (const int style : {+STYLE_BRACELIGHT, +STYLE_BRACEBAD}) {
        SendScintilla(SCI_STYLESETFONT, style, editorFont().family().toUtf8().constData());
        send(SCI_STYLESETSIZEFRACTIONAL, style, std::lround(editorFont().pointSizeF() * +SC_FONT_SIZE_MULTIPLIER));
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
    select(position, position);
    send(SCI_VERTICALCENTRECARET);
    setFocus();
}

} // namespace kiln

#include "widgets/editor/assist/code_text.h"

#include "core/model/text.h"
#include "widgets/editor/source_editor.h"

#include <Qsci/qscilexercpp.h>

namespace kiln {
namespace {

using Sci = QsciScintillaBase;

long styleAt(const SourceEditor& editor, long position)
{
    // Scintilla styles text only when it comes to paint it.
    if (const long styled = editor.send(Sci::SCI_GETENDSTYLED); styled <= position) {
        const long from = editor.send(Sci::SCI_POSITIONFROMLINE, editor.send(Sci::SCI_LINEFROMPOSITION, styled));
        editor.send(Sci::SCI_COLOURISE, from,
                    editor.send(Sci::SCI_GETLINEENDPOSITION, editor.send(Sci::SCI_LINEFROMPOSITION, position)));
    }
    return editor.send(Sci::SCI_GETSTYLEAT, position);
}

TextSpan nameBefore(const SourceEditor& editor, long bracket)
{
    long end = bracket;
    while (byteAt(editor, end - 1) == ' ' || byteAt(editor, end - 1) == '\t')
        --end;
    const long begin = wordStart(editor, end);
    if (begin == end || !isCode(editor, begin) || styleAt(editor, begin) == QsciLexerCPP::Keyword)
        return {};
    return {static_cast<std::size_t>(begin), static_cast<std::size_t>(end)};
}

} // namespace

long caretOf(const SourceEditor& editor)
{
    return editor.send(Sci::SCI_GETCURRENTPOS);
}

char byteAt(const SourceEditor& editor, long position)
{
    return position < 0 ? '\0' : static_cast<char>(editor.send(Sci::SCI_GETCHARAT, position));
}

std::string bytesOf(const SourceEditor& editor, long begin, long end)
{
    std::string bytes;
    for (long position = begin; position < end; ++position)
        bytes += byteAt(editor, position);
    return bytes;
}

bool isWordByte(char byte)
{
    return byte == '_' || (byte & 0x80) != 0 || std::isalnum(byte) != 0;
}

long wordStart(const SourceEditor& editor, long position)
{
    while (isWordByte(byteAt(editor, position - 1)))
        --position;
    return position;
}

long wordEnd(const SourceEditor& editor, long position)
{
    while (isWordByte(byteAt(editor, position)))
        ++position;
    return position;
}

bool isCode(const SourceEditor& editor, long position)
{
    using Lexer = QsciLexerCPP;
    constexpr std::array styles{Lexer::Default,     Lexer::Identifier, Lexer::Keyword,     Lexer::KeywordSet2,
                                Lexer::GlobalClass, Lexer::Operator,   Lexer::PreProcessor};
    return contains(styles, styleAt(editor, position));
}

bool isDirective(const SourceEditor& editor, long position)
{
    return styleAt(editor, position) == QsciLexerCPP::PreProcessor;
}

QRect cellAt(const SourceEditor& editor, long position)
{
    return {static_cast<int>(editor.send(Sci::SCI_POINTXFROMPOSITION, 0, position)),
            static_cast<int>(editor.send(Sci::SCI_POINTYFROMPOSITION, 0, position)), 1,
            static_cast<int>(editor.send(Sci::SCI_TEXTHEIGHT))};
}

std::optional<Call> callAround(const SourceEditor& editor, long position)
{
    constexpr long farthest = 4000;
    Call call;
    int depth = 0;
    for (long at = position - 1; at >= std::max(position - farthest, 0L); --at) {
        const char byte = byteAt(editor, at);
        if (std::string_view("()[]{},;").find(byte) == std::string_view::npos
            || styleAt(editor, at) != QsciLexerCPP::Operator)
            continue;
        if (byte == ';' || byte == '{' || byte == '}')
            break;
        if (byte == ')' || byte == ']') {
            ++depth;
        } else if (depth > 0) {
            depth -= byte == ',' ? 0 : 1;
        } else {
            if (call.argumentStart == 0)
                call.argumentStart = static_cast<std::size_t>(at + 1);
            if (byte == ',') {
                ++call.argument;
                continue;
            }
            call.callee = byte == '(' ? nameBefore(editor, at) : TextSpan();
            if (call.callee.end > 0)
                return call;
            call = {}; // those commas belong to a vector literal or the like
        }
    }
    return std::nullopt;
}

} // namespace kiln

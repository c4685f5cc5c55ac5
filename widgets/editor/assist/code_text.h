#pragma once

#include "core/model/code.h"

#include <QRect>

#include <optional>

// What can be told from an editor's text at once, without libclang. Positions are Scintilla's, in bytes.

namespace kiln {

class SourceEditor;

long caretOf(const SourceEditor& editor);
/// 0 outside the text.
char byteAt(const SourceEditor& editor, long position);
std::string bytesOf(const SourceEditor& editor, long begin, long end);
bool isWordByte(char byte);
long wordStart(const SourceEditor& editor, long position);
long wordEnd(const SourceEditor& editor, long position);

/// False in a comment, string or number.
bool isCode(const SourceEditor& editor, long position);
bool isDirective(const SourceEditor& editor, long position);

/// The line's height at a position, in the viewport.
QRect cellAt(const SourceEditor& editor, long position);

struct Call
{
    TextSpan callee;
    std::size_t argumentStart = 0;
    std::size_t argument = 0; ///< from 0

    bool operator==(const Call&) const = default;
};

/// The innermost call whose brackets are open at a position.
std::optional<Call> callAround(const SourceEditor& editor, long position);

} // namespace kiln

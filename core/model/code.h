#pragma once

#include "core/model/device.h"
#include "core/model/program.h"

// What an editor asks about a source, and the answers. Positions are byte offsets into one file.

namespace kiln {

/// One file, as a program and a device's compiler see it.
struct CodeContext
{
    ProgramSource program;
    Dialect dialect;
    std::string file; ///< one of the program's files

    bool operator==(const CodeContext&) const = default;
};

struct TextSpan
{
    std::size_t begin = 0;
    std::size_t end = 0;

    bool operator==(const TextSpan&) const = default;
};

struct CodeMark
{
    Severity severity = Severity::Error;
    TextSpan span; ///< an empty one stands for the word that begins there
    std::string message;
};

struct OutlineEntry
{
    std::string name;
    bool isKernel = false;
    TextSpan span;
    std::size_t nameOffset = 0;
};

struct CodeAnalysis
{
    std::vector<CodeMark> marks;
    std::vector<TextSpan> inactive; ///< the lines that an #if leaves out
    std::vector<OutlineEntry> outline;
    std::vector<std::string> headers{}; ///< the user's files that the program included
};

struct Completion
{
    /// In the order in which they are offered.
    enum class Kind { Field, Variable, Function, Keyword, Type, Builtin, Macro };

    std::string name;
    Kind kind = Kind::Variable;
    std::string detail; ///< its type or signature
};

struct Completions
{
    std::vector<Completion> items;
};

struct Overload
{
    std::string head; ///< the result's type and the name
    std::vector<std::string> parameters;

    bool operator==(const Overload&) const = default;
};

struct Overloads
{
    std::vector<Overload> items; ///< the best match first
};

/// What a name stands for.
struct CodeSymbol
{
    std::string name; ///< empty when there is no information
    std::string description; ///< lines for a fixed-width font
    bool isBuiltin = false;
    std::string file; ///< of its definition; preludeName for one of the program's defines or typedefs
    std::size_t offset = 0;
};

} // namespace kiln

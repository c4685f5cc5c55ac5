#pragma once

#include "core/language/cursor.h"

#include <fmt/format.h>

#include <stdexcept>
#include <unordered_map>

/// Turns CUDA into OpenCL C 1.2. docs/cuda.md says what is covered.
namespace kiln::cuda {

using namespace clang;

/// Something in the source that is not translated.
struct Refusal : std::runtime_error
{
    Refusal(Place where, const std::string& message)
        : std::runtime_error(message)
        , place(std::move(where))
    {
    }

    Place place;
};

Place placeOf(CXCursor cursor);

template<typename... Args>
[[noreturn]] void refuseAt(CXCursor cursor, fmt::format_string<Args...> format, Args&&... args)
{
    throw Refusal(placeOf(cursor), fmt::format(format, std::forward<Args>(args)...));
}

/// `what` names the feature: "Inline PTX".
[[noreturn]] void unsupported(CXCursor cursor, std::string_view what);

/// A statement or an expression, with the details that libclang 16 does not expose.
struct Node
{
    CXCursor cursor{};
    std::vector<Node> children{}; ///< without references to types; a declared variable has none
    /// An operator; for a `for` or an `if`, a 1 or a 0 for each part of its head; for an attributed loop, its pragma.
    std::string mark{};
    bool isPostfix = false;

    CXCursorKind kind() const { return cursor.kind; }
    CXType type() const { return clang_getCanonicalType(clang_getCursorType(cursor)); }
    /// Looks through parentheses and implicit conversions.
    const Node& inner() const;
};

Node bodyOf(CXCursor function);
/// The initialiser of a variable, or a parameter's default. It is absent where the source gives none.
std::optional<Node> initialiserOf(CXCursor variable);

bool isLoop(const Node& node);
/// Whether its first operand decides if the others are evaluated.
bool isShortCircuit(const Node& node);
/// Returns a call's arguments, without the function's name, and with the defaults of omitted ones.
std::vector<Node> argumentsOf(const Node& call, CXCursor function);
/// The annotation of the prelude's function that a node calls; empty for any other node.
std::string builtinCalledBy(const Node& node);

/// Whether evaluating it may change anything.
bool hasEffects(const Node& node);

/// A stretch of a file. For what a macro made, it is the place where the macro was used.
struct FileSpan
{
    CXFile file = nullptr;
    std::size_t begin = 0, end = 0;

    bool holds(const Position& at) const { return at.file == file && begin <= at.offset && at.offset <= end; }
};

Position expansionOf(CXSourceLocation location);
FileSpan spanOf(CXSourceRange range);
FileSpan spanOf(CXCursor cursor);

/// A function at namespace scope, or a template of one.
bool isFunction(CXCursor cursor);
bool isKernelFunction(CXCursor cursor);
/// A namespace, or an extern "C".
bool isScope(CXCursor cursor);
bool hasChild(CXCursor cursor, CXCursorKind kind);
/// What the prelude says that a function, a variable or a struct becomes; empty for any other.
std::string annotationOf(CXCursor declaration);
bool isInPrelude(CXCursor declaration);
/// Whether the declaration is in the prelude or in a standard header.
bool isInLibrary(CXCursor declaration);

/// The alignment of double16 in bytes, which is the most that a device guarantees for its local memory.
constexpr int widestAlignment = 128;

/// The alignment that a variable's attributes ask for, in bytes; 0 if it has none.
int alignmentAskedBy(CXCursor variable);

struct CursorIdentity
{
    std::size_t operator()(CXCursor cursor) const { return clang_hashCursor(cursor); }
    bool operator()(CXCursor a, CXCursor b) const { return clang_equalCursors(a, b) != 0; }
};

template<typename Value>
using ByCursor = std::unordered_map<CXCursor, Value, CursorIdentity, CursorIdentity>;

} // namespace kiln::cuda

#pragma once

#include <clang-c/Index.h>

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

/// Wrappers for libclang's C API that hide its ownership rules and callbacks.
namespace kiln::clang {

std::string take(CXString text); ///< also disposes of `text`
std::string nameOf(CXCursor cursor);
std::vector<CXCursor> childrenOf(CXCursor cursor);
/// Works for a template's instance too, although its cursor has no children.
std::vector<CXCursor> fieldsOf(CXType record);
/// Every cursor below this one, parents first.
void forEachDescendant(CXCursor cursor, std::function<void(CXCursor)> visit);
/// The value of an integer constant expression.
std::optional<std::int64_t> constantOf(CXCursor expression);
/// Looks through parentheses and casts.
CXCursor unwrapped(CXCursor expression);
/// A function's declaration with macros expanded. libclang has no other way to show OpenCL's attributes.
std::string declarationOf(CXCursor function);
bool isKernel(std::string_view declaration);
/// Decides by the file, since a line marker can turn any part of the user's own file into a system header.
bool isInClangsHeaders(CXCursor cursor);
/// Whether a declaration is the compiler's and not the user's.
bool isBuiltin(CXCursor declaration);

struct Place
{
    std::string file;
    int line = 0;
    int column = 0; ///< in bytes
};

/// For what a macro made, the place where the macro was used.
Place placeOf(CXSourceLocation location);

struct Position
{
    CXFile file = nullptr;
    std::size_t offset = 0;
};

/// As placeOf, but a macro's argument is where it was written.
Position positionOf(CXSourceLocation location);
std::string pathOf(CXFile file);

struct Token
{
    std::string text;
    CXFile file = nullptr; ///< null for a token that was pasted together with ##
    std::size_t begin = 0, end = 0;
};

/// The tokens as they are written.
std::vector<Token> tokensIn(CXTranslationUnit unit, CXSourceRange range, bool withComments = false);
std::vector<Token> tokensOf(CXCursor cursor);
/// Finds the token or comment where it is written, even inside a macro's definition. Its text is empty if there is
/// none.
Token tokenAt(CXCursor cursor, CXSourceLocation location);

} // namespace kiln::clang

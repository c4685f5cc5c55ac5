#pragma once

#include <clang/AST/ASTContext.h>
#include <clang/AST/Attr.h>
#include <clang/AST/DeclTemplate.h>
#include <clang/AST/ExprCXX.h>
#include <clang/AST/StmtCXX.h>
#include <fmt/format.h>

#include <stdexcept>

/// Turns CUDA into OpenCL C 1.2. docs/cuda.md says what is covered.
namespace kiln::cuda {

using namespace ::clang;

/// The place of a declaration or a statement.
struct Where
{
    Where(SourceLocation at)
        : location(at)
    {
    }
    Where(const Decl* declaration)
        : location(declaration->getLocation())
    {
    }
    Where(const Stmt* statement)
        : location(statement->getBeginLoc())
    {
    }

    SourceLocation location;
};

/// Something in the source that is not translated.
struct Refusal : std::runtime_error
{
    Refusal(Where where, const std::string& message, bool isCompileError = false)
        : std::runtime_error(message)
        , location(where.location)
        , isMistake(isCompileError)
    {
    }

    SourceLocation location;
    bool isMistake; ///< nvcc would probably refuse it too
};

template<typename... Args>
[[noreturn]] void refuseAt(Where where, fmt::format_string<Args...> format, Args&&... args)
{
    throw Refusal(where, fmt::format(format, std::forward<Args>(args)...));
}

/// `what` names the feature: "A bit-field".
[[noreturn]] void unsupported(Where where, std::string_view what);

inline std::string nameOf(const NamedDecl* declaration)
{
    return declaration->getNameAsString();
}

/// What the toolkit's headers say that a function, a variable or a struct becomes; empty for any other.
std::string annotationOf(const Decl* declaration);
/// The annotation of the function that a statement calls.
std::string builtinCalledBy(const Stmt* statement);
bool isInToolkit(const Decl* declaration);
/// Whether the declaration is the toolkit's or a standard header's.
bool isInLibrary(const Decl* declaration);
bool isKernel(const Decl* declaration);
/// The function that a declaration or its template declares, or null.
const FunctionDecl* functionIn(const Decl* declaration);

/// The function that a call or a construction names, or null.
const FunctionDecl* calleeOf(const Stmt* statement);
/// The arguments of a call or a construction. A method's object comes first, unless the method is static.
std::vector<const Expr*> argumentsOf(const Expr* call);
/// A statement's children that exist, and the expressions behind default arguments and members' default values.
std::vector<const Stmt*> partsOf(const Stmt* statement);
/// A constructor's initialisers, and then the body.
std::vector<const Stmt*> codeOf(const FunctionDecl* function);

/// Whether a constructor or a method, or one that it calls on its object, may keep an address within that object.
bool mayPointIntoItself(const FunctionDecl* function);

bool isLoop(const Stmt* statement);
/// Whether its first operand decides if the others are evaluated.
bool isShortCircuit(const Stmt* statement);
/// Whether evaluating it may change anything.
bool hasEffects(const Stmt* statement);

} // namespace kiln::cuda

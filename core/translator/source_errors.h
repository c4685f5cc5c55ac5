#pragma once

#include "core/translator/skipped_code.h"

#include <map>
#include <set>

namespace kiln::cuda {

/// An error as Clang gave it.
struct ClangError
{
    unsigned id = 0;
    std::string text;
    std::vector<SourceLocation> locations; ///< its own, and then its notes'
    const FunctionDecl* instance = nullptr; ///< of a template, if it arose while that was made
};

struct SourceError
{
    SourceLocation place; ///< in the user's files, if the error relates to one
    std::string message;
    bool isMistake = true; ///< and not just a part of CUDA that Kiln lacks
    SourceLocation position{}; ///< where Clang found it, which may be in a standard header
    const FunctionDecl* instance = nullptr;
    bool isInFunction = false; ///< so it does not concern the class around that

    Refusal refusal() const { return {place, message, isMistake}; }
};

/// Tells which of Clang's errors can change device code. Host code has many, since the toolkit's API is not declared.
///
/// - A preprocessor error can change anything.
/// - An error in a function's body concerns that function alone, unless the compiler itself may have to evaluate it.
/// - Any other error may have lost or altered a declaration, and then Clang picks another overload, specialisation
///   or type in silence. So it concerns all code that uses the declaration's name, directly or through others.
class SourceErrors
{
public:
    /// The outline must outlive this.
    SourceErrors(const Outline& outline, const std::vector<ClangError>& errors);

    /// The errors that make every kernel unreliable.
    const std::vector<SourceError>& fatal() const { return m_fatal; }
    /// The first error inside a declaration.
    const SourceError* within(const Decl* declaration) const;
    /// The first error that concerns a name which this code uses.
    const SourceError* behind(const Decl* code) const;
    const SourceError* behind(const Stmt* code) const;

private:
    void add(const ClangError& found);
    const SourceError* search(std::set<std::string> names) const;

    const Outline& m_outline;
    std::vector<SourceError> m_fatal, m_others;
    std::vector<SourceError> m_inDeclarations; ///< the other errors that are outside any function's body
    std::map<std::string, SourceError> m_byName;
    std::multimap<std::string, const Decl*> m_declarations; ///< the user's, by name
    mutable std::set<std::string> m_soundNames;
};

} // namespace kiln::cuda

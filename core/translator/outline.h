#pragma once

#include "core/translator/syntax.h"

#include <map>
#include <set>

namespace kiln::cuda {

/// What lies at namespace scope in a translation unit. For what a macro made, a location is the place where the macro
/// was used, and those of one file compare as its offsets do.
struct Outline
{
    const ASTContext* context = nullptr;
    std::vector<const Decl*> declarations; ///< the user's
    std::vector<const Decl*> libraryDeclarations;
    std::set<FileID> userFiles;
    /// The user's tokens after preprocessing. A literal is an empty word.
    std::multimap<SourceLocation, std::string_view> words;

    void collect(const DeclContext* scope);

    const SourceManager& sources() const { return context->getSourceManager(); }
    bool isUsers(SourceLocation location) const;
    SourceRange rangeOf(SourceRange range) const;
    bool holds(SourceRange range, SourceLocation position) const;

    /// The names at namespace scope that some code uses. Function bodies inside a class or a declaration that
    /// `skipsBodies` are left out, unless the compiler may have to evaluate them.
    std::set<std::string> namesUsedBy(const Decl* code, bool skipsBodies) const;
    std::set<std::string> namesUsedBy(const Stmt* code) const;
};

/// The compiler may have to read this function's body to know a type or a constant elsewhere.
bool isEvaluated(const FunctionDecl* function);
bool isHostFunction(const Decl* declaration);
/// A class's or a class template's members, with friends in place of their declarations. Nothing for anything else.
std::vector<const Decl*> membersOf(const Decl* declaration);

} // namespace kiln::cuda

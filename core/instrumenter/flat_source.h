#pragma once

#include "core/model/device.h"
#include "core/model/instrumentation.h"
#include "core/model/program.h"

#include <clang/AST/ASTContext.h>
#include <clang/Frontend/ASTUnit.h>

namespace kiln::instrument {

/// The tokens from `first` to `last`, both included.
struct TokenSpan
{
    std::size_t first = 0, last = 0;
};

struct Replacement
{
    TokenSpan span;
    std::string text;
};

/// A program after preprocessing, as one list of tokens that know their places in the user's files, and its tree.
/// Macros of Clang's own header that stand for a driver's values or built-ins are left as they are.
class FlatSource
{
public:
    struct Token
    {
        std::string text; ///< a pragma is one token
        std::uint32_t file = 0;
        int line = 0, column = 0;
        std::size_t offset = 0; ///< in the text that was parsed
        int depth = 0; ///< the brackets of any kind that are open before it
    };

    /// Throws an Error with Clang's first complaint.
    FlatSource(const ProgramSource& program, const Dialect& dialect);

    ::clang::ASTContext& context() const { return m_unit->getASTContext(); }
    const std::vector<Token>& tokens() const { return m_tokens; }
    /// Whether it is in the user's text rather than in Clang's header.
    bool isUsers(::clang::SourceLocation location) const;

    std::size_t tokenAt(::clang::SourceLocation location) const;
    TokenSpan span(::clang::SourceRange range) const;
    /// The first token of a declaration at file scope, with the attributes before it.
    std::size_t declarationStart(const ::clang::Decl* declaration) const;
    /// The replacements must not overlap.
    std::string text(TokenSpan span, std::vector<Replacement> replacements = {}) const;
    /// The pragmas among the tokens from `first` up to `end`.
    std::string pragmas(std::size_t first, std::size_t end) const;
    CodeSite siteAt(::clang::SourceLocation location, std::string action) const;

    /// From now on, the token is written with this text before it.
    void prefix(std::size_t token, const std::string& text) { m_tokens[token].text.insert(0, text); }

private:
    void parse(std::vector<std::string> arguments);

    std::vector<std::string> m_files;
    std::vector<Token> m_tokens;
    std::unique_ptr<::clang::ASTUnit> m_unit;
};

} // namespace kiln::instrument

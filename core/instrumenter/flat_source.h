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
        std::optional<std::uint32_t> mark{}; ///< the number of the mark that begins here; see Marks
    };

    /// Throws an Error with Clang's first complaint. Each of `expressions` is one line with balanced brackets.
    FlatSource(ProgramSource program, const Dialect& dialect, std::span<const std::string> expressions = {});

    /// One of those, with the macros of the program's end expanded.
    const std::vector<Token>& expression(std::size_t number) const { return m_expressions[number]; }
    /// Takes other tokens, which makes all of the tree invalid. Returns Clang's errors, each with its token.
    std::vector<std::pair<std::size_t, std::string>> parse(std::vector<Token> tokens);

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
    const std::string& fileOf(const Token& token) const { return m_files[token.file]; }
    CodeSite siteAt(::clang::SourceLocation location, std::string action) const;

    /// From now on, the token is written with this text before it.
    void prefix(std::size_t token, const std::string& text) { m_tokens[token].text.insert(0, text); }

private:
    void takeExpressions();

    std::vector<std::string> m_arguments;
    std::vector<std::vector<Token>> m_expressions;
    std::vector<std::string> m_files;
    std::vector<Token> m_tokens;
    std::unique_ptr<::clang::ASTUnit> m_unit;
};

} // namespace kiln::instrument

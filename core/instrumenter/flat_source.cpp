#include "core/instrumenter/flat_source.h"

#include "core/instrumenter/clang_runs.h"
#include "core/model/clang_arguments.h"
#include "core/model/cuda.h"
#include "core/model/error.h"
#include "core/model/features.h"
#include "core/model/text.h"

#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/FrontendActions.h>
#include <clang/Lex/Preprocessor.h>
#include <clang/Tooling/Tooling.h>

namespace kiln::instrument {
namespace {

constexpr std::size_t mostTokens = 20'000'000;
constexpr std::string_view expressionStart = "kiln_expression";

[[noreturn]] void refuseUnread(const CodeSite& site, const std::string& message)
{
    refuse("Kiln rewrites the source with Clang, and Clang cannot read what the driver can. {}:{}: {}.", site.file,
           site.line, message);
}

/// A driver has its own values and definitions for these, which the instrumented text must use.
class KeepDriversMacros : public ::clang::PPCallbacks
{
public:
    explicit KeepDriversMacros(const ::clang::SourceManager& sources)
        : m_sources(sources)
    {
    }

    void MacroDefined(const ::clang::Token& token, const ::clang::MacroDirective* directive) override
    {
        const std::string_view name = token.getIdentifierInfo()->getName();
        const auto isPrefix = [&](std::string_view prefix) { return name.starts_with(prefix); };
        constexpr std::array prefixes{"CLK_", "as_", "ATOMIC_", "NULL", "NAN", "INFINITY", "HUGE_VAL", "FP_ILOGB"};
        if (m_sources.isInSystemHeader(token.getLocation()) && std::ranges::any_of(prefixes, isPrefix))
            const_cast<::clang::MacroInfo*>(directive->getMacroInfo())->DisableMacro();
    }

private:
    const ::clang::SourceManager& m_sources;
};

class Flatten : public ::clang::PreprocessorFrontendAction
{
public:
    Flatten(std::vector<std::string>& files, std::vector<FlatSource::Token>& tokens, FirstError& error)
        : m_files(files)
        , m_tokens(tokens)
        , m_error(error)
    {
    }

private:
    /// Gets the pragmas that only a parser knows. Hints to unroll are dropped: they would multiply the hooks.
    struct PassPragma : ::clang::PragmaHandler
    {
        explicit PassPragma(Flatten& owner)
            : action(owner)
        {
        }
        void HandlePragma(::clang::Preprocessor& preprocessor, ::clang::PragmaIntroducer,
                          ::clang::Token& token) override
        {
            const ::clang::SourceLocation start = token.getLocation();
            std::string text;
            for (; token.isNot(::clang::tok::eod); preprocessor.LexUnexpandedToken(token))
                text += " " + preprocessor.getSpelling(token);
            if (text.starts_with(" OPENCL") || text.starts_with(" STDC") || text.starts_with(" pack"))
                action.add("\n#pragma" + text + "\n", start);
        }
        Flatten& action;
    };

    void add(std::string text, ::clang::SourceLocation location)
    {
        const ::clang::SourceManager& sources = getCompilerInstance().getSourceManager();
        location = sources.getFileLoc(location);
        if (sources.getFilename(location).contains(KILN_CLANG_HEADERS))
            return;
        const ::clang::PresumedLoc place =
            sources.getPresumedLoc(location, isTranslation(sources.getFilename(location)));
        const std::string_view name = place.isValid() ? place.getFilename() : "";
        const std::string_view file = name == kiln::clang::preludeFile ? preludeName : name;
        const auto position = std::ranges::find(m_files, file) - m_files.begin();
        if (position == std::ssize(m_files))
            m_files.emplace_back(file);
        const bool hasColumn = place.isValid() && !isTranslation(sources.getFilename(location));
        m_tokens.push_back({std::move(text), static_cast<std::uint32_t>(position),
                            place.isValid() ? static_cast<int>(place.getLine()) : 0,
                            hasColumn ? static_cast<int>(place.getColumn()) : 0});
    }

    void ExecuteAction() override
    {
        ::clang::Preprocessor& preprocessor = getCompilerInstance().getPreprocessor();
        preprocessor.getDiagnostics().setClient(&m_error, false);
        preprocessor.addPPCallbacks(std::make_unique<KeepDriversMacros>(preprocessor.getSourceManager()));
        preprocessor.AddPragmaHandler(new PassPragma(*this)); // the preprocessor owns it
        preprocessor.EnterMainSourceFile();
        ::clang::Token token;
        for (preprocessor.Lex(token); token.isNot(::clang::tok::eof) && m_tokens.size() < mostTokens;
             preprocessor.Lex(token)) {
            if (!token.isAnnotation())
                add(preprocessor.getSpelling(token), token.getLocation());
        }
    }

    std::vector<std::string>& m_files;
    std::vector<FlatSource::Token>& m_tokens;
    FirstError& m_error;
};

class AllErrors : public ::clang::DiagnosticConsumer
{
public:
    void HandleDiagnostic(::clang::DiagnosticsEngine::Level level, const ::clang::Diagnostic& diagnostic) override
    {
        FirstError error;
        error.HandleDiagnostic(level, diagnostic);
        if (!error.message.empty())
            byOffset.emplace_back(error.offset, std::move(error.message));
    }

    std::vector<std::pair<std::size_t, std::string>> byOffset;
};

int nesting(std::string_view token)
{
    return token == "(" || token == "[" || token == "{" ? 1 : token == ")" || token == "]" || token == "}" ? -1 : 0;
}

} // namespace

FlatSource::FlatSource(ProgramSource program, const Dialect& dialect, std::span<const std::string> expressions)
{
    if (!expressions.empty()) {
        std::string& text = program.files.emplace_back(program.sources.emplace_back("/kiln/expressions.h")).text;
        for (const std::string& expression : expressions)
            text += fmt::format("{} {}\n", expressionStart, expression);
    }
    std::vector<std::string> arguments = kiln::clang::openClArguments(program, dialect, KILN_CLANG_HEADERS);
    arguments.insert(arguments.end(), {"-w", "-fno-caret-diagnostics", "-fbracket-depth=2048"});
    FirstError error;
    runOnProgram(std::make_unique<Flatten>(m_files, m_tokens, error), program, arguments);
    if (!error.message.empty() && error.site.file != "/kiln/expressions.h") // Those fail again where they are put.
        refuseUnread(error.site, error.message);
    if (m_tokens.size() >= mostTokens)
        refuse("The source has more than {} tokens once its macros are expanded, which is too many to rewrite.",
               formatCount(mostTokens));
    // The macros are gone by now, so the version no longer chooses between branches.
    if (dialect.hasImplicitGenericPointers && requestedStandard(program.options) != "CL2.0")
        arguments.insert(arguments.end(), {"-cl-std=CL3.0", "-Xclang", "-cl-ext=+__opencl_c_generic_address_space"});
    takeExpressions();
    m_expressions.resize(expressions.size());
    m_arguments = std::move(arguments);
    if (parse(m_tokens).empty())
        return;
    // The full header takes ten times as long, but only it has the vendors' built-ins.
    m_arguments.insert(m_arguments.end(), {"-cl-no-stdinc", "-include", "opencl-c.h"});
    for (const auto& [token, message] : parse(m_tokens)) {
        const Token place = token < m_tokens.size() ? m_tokens[token] : Token();
        refuseUnread({m_files.empty() ? "" : m_files[place.file], place.line}, message);
    }
}

void FlatSource::takeExpressions()
{
    const auto first = std::ranges::find(m_tokens, expressionStart, &Token::text);
    for (const Token& token : std::span(first, m_tokens.end())) {
        if (token.text == expressionStart)
            m_expressions.emplace_back();
        else
            m_expressions.back().push_back(token);
    }
    m_tokens.erase(first, m_tokens.end());
}

std::vector<std::pair<std::size_t, std::string>> FlatSource::parse(std::vector<Token> tokens)
{
    m_tokens = std::move(tokens);
    std::string text;
    int depth = 0;
    for (Token& token : m_tokens) {
        token.offset = text.size();
        token.depth = depth;
        depth += nesting(token.text);
        text.append(token.text).append(" ");
    }
    AllErrors errors;
    m_unit = ::clang::tooling::buildASTFromCodeWithArgs(
        text, m_arguments, kiln::clang::mainFile, "kiln", std::make_shared<::clang::PCHContainerOperations>(),
        ::clang::tooling::getClangStripDependencyFileAdjuster(), {}, &errors);
    if (!m_unit)
        return {{0, "Clang does not take the program's options"}};
    m_unit->getDiagnostics().setClient(new ::clang::IgnoringDiagConsumer());
    for (auto& [place, message] : errors.byOffset)
        place = std::ranges::upper_bound(m_tokens, place, {}, &Token::offset) - m_tokens.begin() - 1;
    return std::move(errors.byOffset);
}

bool FlatSource::isUsers(::clang::SourceLocation location) const
{
    const ::clang::SourceManager& sources = context().getSourceManager();
    return location.isValid() && sources.isWrittenInMainFile(sources.getExpansionLoc(location));
}

std::size_t FlatSource::tokenAt(::clang::SourceLocation location) const
{
    const ::clang::SourceManager& sources = context().getSourceManager();
    const std::size_t offset = sources.getFileOffset(sources.getFileLoc(location));
    return std::ranges::upper_bound(m_tokens, offset, {}, &Token::offset) - m_tokens.begin() - 1;
}

TokenSpan FlatSource::span(::clang::SourceRange range) const
{
    const ::clang::SourceManager& sources = context().getSourceManager();
    ::clang::SourceLocation end = range.getEnd();
    while (end.isMacroID())
        end = sources.isMacroArgExpansion(end) ? sources.getImmediateSpellingLoc(end)
                                               : sources.getImmediateExpansionRange(end).getEnd();
    TokenSpan span{tokenAt(range.getBegin()), tokenAt(end)};
    // Clang's range for (float4)(x) lacks the last bracket.
    while (span.last + 1 < m_tokens.size() && m_tokens[span.last + 1].depth > m_tokens[span.first].depth)
        ++span.last;
    return span;
}

std::size_t FlatSource::declarationStart(const ::clang::Decl* declaration) const
{
    const auto endsAnother = [](const Token& token) {
        return token.text == ";" || token.text == "}" || token.text.starts_with('\n');
    };
    std::size_t first = tokenAt(declaration->getBeginLoc());
    while (first > 0 && !endsAnother(m_tokens[first - 1]))
        --first;
    return first;
}

std::string FlatSource::text(TokenSpan span, std::vector<Replacement> replacements) const
{
    std::ranges::stable_sort(replacements, {}, [](const Replacement& replacement) { return replacement.span.first; });
    std::string text;
    auto next = replacements.begin();
    for (std::size_t i = span.first; i <= span.last; ++i) {
        const bool isReplaced = next != replacements.end() && next->span.first == i;
        text.append(text.empty() ? "" : " ").append(isReplaced ? next->text : m_tokens[i].text);
        if (isReplaced)
            i = (next++)->span.last;
        else if (m_tokens[i].text == ";")
            text += '\n';
    }
    return text;
}

std::string FlatSource::pragmas(std::size_t first, std::size_t end) const
{
    std::string text;
    for (std::size_t i = first; i < end; ++i)
        text += m_tokens[i].text.starts_with('\n') ? m_tokens[i].text : "";
    return text;
}

CodeSite FlatSource::siteAt(::clang::SourceLocation location, std::string action) const
{
    const Token& token = m_tokens[tokenAt(location)];
    return {m_files[token.file], token.line, token.column, std::move(action)};
}

} // namespace kiln::instrument

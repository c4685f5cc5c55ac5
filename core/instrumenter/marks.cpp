#include "core/instrumenter/marks.h"

#include "core/instrumenter/program_context.h"
#include "core/model/cuda.h"
#include "core/model/error.h"
#include "core/model/limits.h"
#include "core/model/text.h"

#include <clang/AST/Attr.h>

#include <filesystem>

namespace kiln::instrument {
namespace {

/// Empty if the text can stand between brackets without disturbing what is around it.
std::string flawOf(std::string_view text)
{
    if (trimmed(text).empty() || text.size() > limits::expressionBytes)
        return trimmed(text).empty() ? "The expression is empty." : "The expression is too long.";
    if (text.find_first_of(";#\"\\") != std::string::npos || text.find("//") != std::string::npos
        || text.find("/*") != std::string::npos || text.find("kiln_") != std::string::npos)
        return "Write one expression, with no semicolon, string or comment.";
    std::string closers;
    for (const char letter : text) {
        if (const std::size_t kind = std::string_view("([{").find(letter); kind != std::string::npos)
            closers += ")]}"[kind];
        else if (closers.ends_with(letter))
            closers.pop_back();
        else if (std::string_view(")]}").find(letter) != std::string::npos)
            return fmt::format("A {} has no partner.", letter);
    }
    return closers.empty() ? "" : fmt::format("A {} is missing.", closers.back());
}

void collectCalls(const ::clang::Stmt* statement, std::set<const ::clang::FunctionDecl*>& called)
{
    if (!statement)
        return;
    const auto* call = llvm::dyn_cast<::clang::CallExpr>(statement);
    if (const auto* callee = call ? definitionCalledBy(call) : nullptr; callee && called.insert(callee).second)
        collectCalls(callee->getBody(), called);
    for (const ::clang::Stmt* child : statement->children())
        collectCalls(child, called);
}

bool initialises(const ::clang::DeclStmt* statement)
{
    return std::any_of(statement->decl_begin(), statement->decl_end(), [](const ::clang::Decl* declared) {
        const auto* variable = llvm::dyn_cast<::clang::VarDecl>(declared);
        return variable && variable->hasInit() && spaceOf(variable->getType()) == AddressSpace::Private;
    });
}

} // namespace

std::set<const ::clang::FunctionDecl*> functionsCalledBy(const ::clang::Stmt* statement)
{
    std::set<const ::clang::FunctionDecl*> called;
    collectCalls(statement, called);
    return called;
}

std::vector<std::string> Marks::textsOf(const InstrumenterOptions& options)
{
    std::vector<std::string> texts;
    for (const SourceExpression& expression : options.expressions)
        texts.push_back(flawOf(expression.text).empty() ? replaced(replaced(expression.text, "\n", " "), "\r", " ")
                                                        : "");
    return texts;
}

Marks::Marks(FlatSource& source, const ProgramSource& program, const InstrumenterOptions& options)
    : m_source(source)
    , m_program(program)
    , m_options(options)
{
    if (options.instrumentation != Instrumentation::Trace && options.instrumentation != Instrumentation::Probe)
        return;
    findSites();
    chooseMarks();
    const std::vector original(source.tokens().begin(), source.tokens().end()); // insert() replaces them
    while (!insert(original)) {}
    for (std::uint32_t token = 0; token < source.tokens().size(); ++token) {
        if (const auto mark = source.tokens()[token].mark)
            m_layout.sites[m_marks[*mark].site].token = token;
    }
}

void Marks::findSites()
{
    std::vector<const ::clang::FunctionDecl*> definitions;
    for (const ::clang::Decl* declaration : m_source.context().getTranslationUnitDecl()->decls()) {
        const auto* function = llvm::dyn_cast<::clang::FunctionDecl>(declaration);
        if (!function || !function->doesThisDeclarationHaveABody() || !m_source.isUsers(function->getLocation()))
            continue;
        definitions.push_back(function);
        const std::string name = withoutRenaming(function->getName());
        if (!function->hasAttr<::clang::OpenCLKernelAttr>() || !findNamed(m_options.kernels, name))
            continue;
        m_callers[function].push_back(name);
        for (const ::clang::FunctionDecl* callee : functionsCalledBy(function->getBody()))
            m_callers[callee].push_back(name);
    }
    for (const ::clang::FunctionDecl* function : definitions) {
        m_function = function;
        const auto* body = llvm::cast<::clang::CompoundStmt>(function->getBody());
        const TokenSpan whole = m_source.span(body->getSourceRange());
        const auto tokens = std::span(m_source.tokens()).subspan(whole.first, whole.last - whole.first);
        m_isAnnounced = std::ranges::count(tokens, statementMark, &FlatSource::Token::text) > 0;
        visit(body);
        const std::size_t end = m_source.tokenAt(body->getRBracLoc());
        if (body->body_empty() || !llvm::isa<::clang::ReturnStmt>(body->body_back()))
            addSite({end, end}, false);
    }
    std::ranges::stable_sort(m_insertions, {}, &Insertion::before);
}

void Marks::addSite(TokenSpan span, bool isLoopTest, std::string after)
{
    const FlatSource::Token &first = m_source.tokens()[span.first], &last = m_source.tokens()[span.last];
    const std::string file = std::filesystem::path(m_source.fileOf(first)).lexically_normal();
    if (!m_program.file(file) || isTranslation(file) || m_function->getName().startswith(libraryPrefix))
        return;
    const bool isScaffold = first.text.starts_with("kiln_index")
                         || (first.text == ";" && m_source.tokens()[span.first + 1].text == "kiln_slot");
    if (m_isAnnounced && last.text != statementMark && first.text != "}" && (!isLoopTest || isScaffold))
        return;
    m_insertions.push_back({span.first, m_layout.sites.size(), std::move(after)});
    m_layout.sites.push_back({withoutRenaming(m_function->getName()), file, first.line,
                              std::max(first.line, last.file == first.file ? last.line : 0),
                              m_source.siteAt(m_function->getLocation(), {}).line, isLoopTest});
    m_kernels.push_back(m_callers[m_function]);
}

void Marks::visit(const ::clang::Stmt* statement)
{
    using namespace ::clang;
    const TokenSpan span = m_source.span(statement->getSourceRange());
    const auto upTo = [&](const Expr* test) {
        return TokenSpan{span.first, m_source.span(test->getSourceRange()).last};
    };
    const auto* attributed = llvm::dyn_cast<AttributedStmt>(statement);
    const Stmt* bare = attributed ? attributed->getSubStmt() : statement;
    if (const auto* block = llvm::dyn_cast<CompoundStmt>(bare)) {
        for (const Stmt* inner : block->body())
            visit(inner);
        // Only there does the last declaration's variable have a value to probe.
        if (m_options.instrumentation == Instrumentation::Probe && !block->body_empty()
            && llvm::isa<DeclStmt>(block->body_back()))
            addSite({span.last, span.last}, false);
    } else if (const auto* choice = llvm::dyn_cast<SwitchCase>(bare)) {
        visit(choice->getSubStmt());
    } else if (const auto* label = llvm::dyn_cast<LabelStmt>(bare)) {
        visit(label->getSubStmt());
    } else if (const auto* branch = llvm::dyn_cast<IfStmt>(bare)) {
        addSite(upTo(branch->getCond()), false);
        visitBody(branch->getThen());
        visitBody(branch->getElse());
    } else if (const auto* selection = llvm::dyn_cast<SwitchStmt>(bare)) {
        addSite(upTo(selection->getCond()), false);
        visitBody(selection->getBody());
    } else if (llvm::isa<ForStmt, WhileStmt, DoStmt>(bare)) {
        if (const auto* counted = llvm::dyn_cast<ForStmt>(bare); counted && counted->getInit())
            addSite({span.first, span.first}, false);
        visitLoop(bare);
    } else if (const auto* variables = llvm::dyn_cast<DeclStmt>(bare);
               variables ? initialises(variables) : !llvm::isa<NullStmt>(bare)) {
        addSite(span, false);
    }
}

void Marks::visitBody(const ::clang::Stmt* statement)
{
    if (!statement)
        return;
    if (llvm::isa<::clang::CompoundStmt>(statement))
        return visit(statement);
    const TokenSpan span = m_source.span(statement->getSourceRange());
    const std::vector<FlatSource::Token>& tokens = m_source.tokens();
    m_insertions.push_back({.before = span.first, .text = "{"});
    visit(statement);
    const bool lacksSemicolon = tokens[span.last].text != ";" && tokens[span.last + 1].text == ";";
    m_insertions.push_back({.before = span.last + (lacksSemicolon ? 2 : 1), .text = "}"});
}

void Marks::visitLoop(const ::clang::Stmt* loop)
{
    if (const auto* trailing = llvm::dyn_cast<::clang::DoStmt>(loop)) {
        visitBody(trailing->getBody());
        // The loop around a macro's statements is none. A probe on a loop of one line belongs before its body.
        const TokenSpan test = m_source.span(trailing->getCond()->getSourceRange());
        const bool isOneLine = m_source.tokens()[test.first].line == m_source.siteAt(loop->getBeginLoc(), {}).line;
        if (!isOneLine
            || (m_options.instrumentation == Instrumentation::Trace
                && !trailing->getCond()->isIntegerConstantExpr(m_source.context())))
            addSite(test, true);
        return;
    }
    const auto* counted = llvm::dyn_cast<::clang::ForStmt>(loop);
    const auto* leading = llvm::dyn_cast<::clang::WhileStmt>(loop);
    if (const ::clang::Expr* test = counted ? counted->getCond() : leading->getCond()) {
        addSite(m_source.span(test->getSourceRange()), true);
    } else {
        std::size_t semicolon = m_source.tokenAt(counted->getLParenLoc()) + 1;
        for (const int depth = m_source.tokens()[semicolon].depth;
             m_source.tokens()[semicolon].text != ";" || m_source.tokens()[semicolon].depth != depth;)
            ++semicolon;
        addSite({semicolon + 1, semicolon + 1}, true, "1");
    }
    visitBody(counted ? counted->getBody() : leading->getBody());
}

// A probe also gets the site after its line, where a variable that the line declares has its value.
void Marks::chooseMarks()
{
    const bool isProbe = m_options.instrumentation == Instrumentation::Probe;
    std::vector<int> lines;
    for (const SourceExpression& expression : m_options.expressions) {
        lines.push_back(lineWithCode(m_layout.sites, expression.file, expression.line));
        std::string& error = m_layout.expressions.emplace_back().error = flawOf(expression.text);
        if (error.empty() && expression.line > 0 && lines.back() == 0)
            error = fmt::format("There is no code from line {} on.", expression.line);
    }
    for (std::uint32_t number = 0; number < m_layout.sites.size(); ++number) {
        const TraceSite& site = m_layout.sites[number];
        for (std::uint32_t i = 0; i < lines.size() && !m_kernels[number].empty(); ++i) {
            const auto isOnLine = [&](const TraceSite& other) {
                return other.file == m_options.expressions[i].file && other.line == lines[i]
                    && other.function == site.function;
            };
            // On a loop's line, each turn is a visit.
            const TraceSite* next = number + 1 < m_layout.sites.size() ? &m_layout.sites[number + 1] : nullptr;
            if (isProbe && !site.isLoopTest && isOnLine(site) && next && next->isLoopTest && isOnLine(*next))
                continue;
            if (m_layout.expressions[i].error.empty()
                && (m_options.expressions[i].line == 0 || isOnLine(site)
                    || (isProbe && number > 0 && isOnLine(m_layout.sites[number - 1]))))
                m_marks.push_back({number, i});
        }
        if (!isProbe)
            m_marks.push_back({number});
    }
}

/// A translation has other names for some of CUDA's.
std::vector<FlatSource::Token> Marks::expressionTokens(std::uint32_t expression) const
{
    static const std::map<std::string, std::string> indices{{"threadIdx", "get_local_id"},
                                                            {"blockIdx", "get_group_id"},
                                                            {"blockDim", "get_local_size"},
                                                            {"gridDim", "get_num_groups"}};
    std::vector<FlatSource::Token> tokens = m_source.expression(expression);
    for (std::size_t i = 0; translationIn(m_program) && i < tokens.size(); ++i) {
        const std::string renamed = std::string(renamedPrefix) + tokens[i].text;
        if (indices.contains(tokens[i].text) && i + 2 < tokens.size() && tokens[i + 1].text == ".") {
            tokens[i].text = "(uint)" + indices.at(tokens[i].text);
            tokens[i + 1].text.clear();
            tokens[i + 2].text = fmt::format("({})", tokens[i + 2].text[0] - 'x');
        } else if (translationIn(m_program)->text.find(renamed + " ") != std::string::npos) {
            tokens[i].text = renamed;
        }
    }
    return tokens;
}

bool Marks::insert(const std::vector<FlatSource::Token>& original)
{
    std::vector<std::vector<FlatSource::Token>> expressions;
    for (std::uint32_t i = 0; i < m_options.expressions.size(); ++i)
        expressions.push_back(expressionTokens(i));
    std::vector<FlatSource::Token> tokens;
    std::map<std::size_t, std::uint32_t> ends; // of the marks
    std::size_t copied = 0;
    for (const Insertion& insertion : m_insertions) {
        for (; copied < insertion.before; ++copied)
            tokens.push_back(original[copied]);
        const auto add = [&](std::string text) { tokens.emplace_back(original[copied]).text = std::move(text); };
        for (const Mark& mark :
             std::ranges::equal_range(m_marks, insertion.site.value_or(UINT32_MAX), {}, &Mark::site)) {
            if (m_errors.contains({mark.site, mark.expression}))
                continue;
            const auto number = static_cast<std::uint32_t>(&mark - m_marks.data());
            add("(");
            tokens.back().mark = number;
            std::ranges::for_each(std::array{"get_work_dim", "(", ")", ",", "("}, add);
            for (const FlatSource::Token& token :
                 mark.expression ? expressions[*mark.expression] : std::vector{FlatSource::Token{"0"}})
                add(token.text);
            std::ranges::for_each(std::array{")", ")", m_layout.sites[mark.site].isLoopTest ? "," : ";"}, add);
            ends[tokens.size() - 1] = number;
        }
        if (!insertion.text.empty())
            add(insertion.text);
    }
    tokens.insert(tokens.end(), original.begin() + static_cast<std::ptrdiff_t>(copied), original.end());

    const auto errors = m_source.parse(std::move(tokens));
    const std::size_t known = m_errors.size();
    for (const auto& [token, message] : errors) {
        const auto end = ends.lower_bound(token);
        std::size_t start = end == ends.end() ? SIZE_MAX : end->first;
        while (end != ends.end() && !m_source.tokens()[start].mark)
            --start;
        if (start <= token)
            m_errors.try_emplace({m_marks[end->second].site, m_marks[end->second].expression}, message);
    }
    if (!errors.empty() && m_errors.size() == known)
        refuse("Clang cannot read the source with the debugger's additions: {}.", errors.front().second);
    return errors.empty();
}

std::string Marks::errorAt(std::uint32_t site, std::uint32_t expression) const
{
    const auto found = m_errors.find({site, expression});
    if (found == m_errors.end())
        return m_layout.expressions[expression].error;
    constexpr std::string_view undeclared = "use of undeclared identifier '";
    std::string message = replaced(found->second, "__private ", "");
    if (message.starts_with(undeclared))
        return fmt::format("There is no variable {} here.",
                           inQuotes(split(message.substr(undeclared.size()), '\'').front()));
    message[0] = static_cast<char>(std::toupper(static_cast<unsigned char>(message[0])));
    return message + ".";
}

} // namespace kiln::instrument

// Finds the branches on which a group's work-items may part, and makes them vote where a barrier depends on one.
//
// A vote is itself a barrier, so it can stand only where the whole group is together. A jump out of a scope is
// therefore put off until the scope's end, and voted on there.

#include "core/instrumenter/function_writer.h"
#include "core/model/cuda.h"

namespace kiln::instrument {
namespace {

bool isLoop(const Scope& scope)
{
    return !scope.isBody && llvm::isa<::clang::ForStmt, ::clang::WhileStmt, ::clang::DoStmt>(scope.statement);
}

bool isGotoRange(const Scope& scope)
{
    return llvm::isa<::clang::LabelStmt>(scope.statement);
}

bool isGotoLoop(const Scope& scope)
{
    return scope.isBody && isGotoRange(scope);
}

} // namespace

std::vector<const Stmt*> FunctionWriter::statementsOf(Scope scope) const
{
    const auto range = std::ranges::find(m_gotoRanges, scope, &GotoRange::scope);
    return range == m_gotoRanges.end() ? std::vector{scope.statement}
                                       : std::vector<const Stmt*>(range->statements.begin(), range->statements.end());
}

bool FunctionWriter::isOpen(Scope scope) const
{
    return std::ranges::count(m_scopes, scope, &OpenScope::scope) > 0;
}

bool FunctionWriter::canVote() const
{
    return m_program.isFull() && !m_hasWildGoto;
}

std::string FunctionWriter::unvotedBranch(SourceLocation location)
{
    const TokenSpan body = spanOf(m_function->getBody());
    const auto tokens = std::span(m_source.tokens()).subspan(body.first, body.last - body.first);
    const bool isInRounds = std::ranges::find(tokens, meetingLabel, &FlatSource::Token::text) != tokens.end();
    return isInRounds ? "(void)0" : gap(location, "whether barriers diverge in a function whose goto enters a block");
}

bool FunctionWriter::mayBeApart(std::size_t innerScopesLeftOut)
{
    const auto isMeeting = [&](const OpenScope& open) { return m_facts.scopes[open.scope].isMeeting; };
    return (!m_isKernel && m_facts.functions[m_function].mayRunApart)
        || std::ranges::any_of(std::span(m_scopes).first(m_scopes.size() - innerScopesLeftOut), isMeeting);
}

/// Whether only some of the work-items that have the variable may be running.
bool FunctionWriter::isSplitSince(const VarDecl* variable)
{
    const std::size_t declared = m_source.tokenAt(variable->getLocation());
    return m_hasWildGoto || std::ranges::any_of(m_scopes, [&](const OpenScope& open) {
               return &open != &m_scopes.front()
                   && (isGotoRange(open.scope) || declared < spanOf(open.scope.statement).first)
                   && m_facts.scopes[open.scope].isSplit;
           });
}

/// Whether the scope around this one can come to a barrier after it.
bool FunctionWriter::isFollowedByBarrier(Scope scope)
{
    const Scope& parent = m_scopes.back().scope;
    const std::size_t end = spanOf(statementsOf(scope).back()).last;
    const std::function<bool(const Stmt*)> isLater = [&](const Stmt* statement) {
        if (!m_program.hasBarrier(statement))
            return false;
        return spanOf(statement).first > end || std::any_of(statement->child_begin(), statement->child_end(), isLater);
    };
    return std::ranges::any_of(statementsOf(parent), [&](const Stmt* statement) {
        return isLoop(parent) || isGotoLoop(parent) ? m_program.hasBarrier(statement) : isLater(statement);
    });
}

std::string FunctionWriter::inScope(Scope scope, const std::function<std::string()>& write)
{
    const auto* expression = scope.isBody ? nullptr : llvm::dyn_cast<Expr>(scope.statement);
    OpenScope opened{scope, m_intervals.current(), m_block};
    opened.votesOnExits =
        canVote() && !expression && !m_facts.scopes[scope].varyingExits.empty() && isFollowedByBarrier(scope);
    opened.isWrapped = opened.votesOnExits || m_facts.scopes[scope].isMeeting;
    opened.label = newName();
    opened.way = opened.isWrapped ? newName() : "";
    m_scopes.push_back(std::move(opened));
    std::string text = write();
    const OpenScope closed = std::move(m_scopes.back());
    m_scopes.pop_back();
    if (!closed.isWrapped)
        return text;

    const std::string was = newName();
    const std::string begin = fmt::format("uint {} = kiln_s->is_apart, {} = 0;", was, closed.way);
    const std::string end = fmt::format("{}: kiln_s->is_apart = {};", closed.label, was);
    if (expression) {
        const QualType type = expression->getType();
        const std::string held = newName();
        return type->isVoidType() ? fmt::format("({{ {} {}; {} (void)0; }})", begin, text, end)
                                  : fmt::format("({{ {} {} = {}; {} = {}; {} {}; }})", begin,
                                                m_types.declare(type, held), m_types.zero(type), held, text, end, held);
    }
    std::string exits = closed.skippableBarrier ? "kiln_meet();\n" : "";
    if (closed.votesOnExits) {
        bool leavesLoop = false;
        for (const Scope& target : m_facts.scopes[scope].varyingExits) {
            m_facts.scopes[target].isMeeting = true;
            const auto repeatsBarrier = [&](const OpenScope& open) {
                return isGotoLoop(open.scope) || (isLoop(open.scope) && m_program.hasBarrier(open.scope.statement));
            };
            leavesLoop |=
                std::any_of(std::ranges::find(m_scopes, target, &OpenScope::scope), m_scopes.end(), repeatsBarrier);
        }
        exits = vote(statementsOf(scope).front()->getBeginLoc(), closed.way, mayBeApart(), leavesLoop) + "\n";
    }
    for (std::size_t i = 0; i < closed.exits.size(); ++i)
        exits += fmt::format("if ({} == {}) {}\n", closed.way, i + 1, jumpText(closed.exits[i]));
    if (mayBeApart()) // or it might go round a loop for ever, always leaving out the same part
        exits += fmt::format("if (kiln_s->is_apart && kiln_s->has_diverged) {}\n", flight());
    const std::string whole = fmt::format("{}\n{}\n{}\n{}", begin, text, end, exits);
    return isGotoRange(scope) ? whole : "{ " + whole + "}\n"; // a range's variables outlive it
}

// Leaving the scope takes one branch round all its barriers, where PoCL copies all that follows each such branch. The
// others of the group may be waiting at the scope's end.
std::string FunctionWriter::flight() const
{
    return fmt::format("goto {};",
                       std::find_if(m_scopes.rbegin(), m_scopes.rend(), std::mem_fn(&OpenScope::isWrapped))->label);
}

std::string FunctionWriter::condition(const Expr* expression, bool isSwitch)
{
    const Scope scope = m_scopes.back().scope;
    countOperations(expression->getBeginLoc(), 1);
    const Value test = value(expression);
    m_facts.scopes[scope].isSplit |= test.isVarying;
    std::string code = use(test, expression, "branches on");
    if (!test.isVarying || !m_program.isFull() || !m_program.hasBarrier(scope.statement))
        return code;
    if (m_hasWildGoto)
        return fmt::format("({}, {})", unvotedBranch(expression->getBeginLoc()), code);
    m_facts.scopes[scope].isMeeting = true;
    const std::string held = newName();
    return fmt::format("({{ {} = ({}); {} {}; }})",
                       isSwitch ? m_types.declare(expression->getType(), held) : "bool " + held, code,
                       vote(expression->getBeginLoc(), held, mayBeApart(isLoop(scope) ? 0 : 1), isLoop(scope)), held);
}

std::string FunctionWriter::vote(SourceLocation location, const std::string& way, bool isPerhapsApart, bool leavesLoop)
{
    m_facts.hasVotes = true;
    const std::uint32_t site = m_program.addSite(location, "goes another way");
    return fmt::format("kiln_vote(kiln_s, {}, {}, {:d});{}", site, way, isPerhapsApart,
                       leavesLoop ? fmt::format(" kiln_note_parting(kiln_s, {});", site) : "");
}

FunctionWriter::Jump FunctionWriter::breakOrContinue(bool isBreak) const
{
    const auto isTarget = [&](const OpenScope& open) {
        return isBreak
                 ? isLoop(open.scope) || (!open.scope.isBody && llvm::isa<::clang::SwitchStmt>(open.scope.statement))
                 : open.scope.isBody && !isGotoRange(open.scope);
    };
    return {std::find_if(m_scopes.rbegin(), m_scopes.rend(), isTarget)->scope, isBreak ? "break" : "continue"};
}

std::string FunctionWriter::jump(const Jump& jump)
{
    bool isVarying = false;
    auto open = m_scopes.rbegin();
    for (; open->scope != jump.target; ++open) {
        ScopeFacts& facts = m_facts.scopes[open->scope];
        isVarying |= facts.isSplit;
        if (isVarying)
            facts.varyingExits.insert(jump.target);
    }
    m_facts.scopes[jump.target].isSplit |= isVarying;
    m_outermostTarget = std::min<std::size_t>(m_outermostTarget, m_scopes.rend() - open - 1);
    // A loop joins its end with its head, so every jump may do so.
    m_intervals.join(open + 1 == m_scopes.rend()                       ? m_intervals.endsOf(m_function).second
                     : open->scope.isBody && !isGotoRange(open->scope) ? (open + 1)->head
                                                                       : open->head);
    return open->nextTurn.empty() ? jumpText(jump) : fmt::format("{}; {}", open->nextTurn, jumpText(jump));
}

std::string FunctionWriter::jumpText(const Jump& jump)
{
    auto open = m_scopes.rbegin();
    for (; open->scope != jump.target; ++open) {
        if (!open->isWrapped)
            continue;
        const auto way = std::ranges::find(open->exits, jump) - open->exits.begin();
        if (way == std::ssize(open->exits))
            open->exits.push_back(jump);
        return fmt::format("{{ {} = {}; goto {}; }}", open->way, way + 1, open->label);
    }
    return open->isWrapped && !isGotoLoop(open->scope) ? fmt::format("goto {};", open->label) : jump.keyword + ";";
}

} // namespace kiln::instrument

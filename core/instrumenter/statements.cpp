#include "core/instrumenter/function_writer.h"

namespace kiln::instrument {
namespace {

template<typename Kind>
bool has(const Stmt* statement)
{
    return statement
        && (llvm::isa<Kind>(statement) || std::any_of(statement->child_begin(), statement->child_end(), has<Kind>));
}

} // namespace

std::string FunctionWriter::statements(const ::clang::CompoundStmt* block, std::size_t count)
{
    return sequence({block->body_begin(), count}, spanOf(block).first);
}

std::string FunctionWriter::sequence(std::span<Stmt* const> statements, std::size_t previousToken)
{
    std::string text;
    while (!statements.empty()) {
        const std::size_t first = spanOf(statements.front()).first;
        const auto range = std::ranges::find_if(m_gotoRanges, [&](const GotoRange& known) {
            return known.statements.data() == statements.data() && known.statements.size() <= statements.size()
                && !isOpen(known.scope());
        });
        const std::size_t count = range == m_gotoRanges.end() ? 1 : range->statements.size();
        const auto writeRange = [&](const std::string& nextTurn) {
            return inScope(range->scope(), [&] {
                m_scopes.back().nextTurn = nextTurn;
                if (!range->isBackward && !m_program.isFull())
                    m_scopes.back().skippableBarrier = lastBarrierWithTail(range->statements);
                std::string inner = sequence(range->statements, first);
                m_intervals.join(m_scopes.back().head);
                return inner;
            });
        };
        text += m_source.pragmas(previousToken, first);
        if (range == m_gotoRanges.end())
            text += statement(statements.front());
        else
            text += rejoined(nullptr, [&] { return range->isBackward ? turning(writeRange) : writeRange({}); });
        if (statements.front() == m_skippableBarrier)
            m_scopes.front().label = "kiln_tail";
        if (OpenScope& open = m_scopes.back(); statements.front() == open.skippableBarrier) {
            open.isWrapped = true;
            open.way = newName();
        }
        previousToken = spanOf(statements[count - 1]).last;
        statements = statements.subspan(count);
    }
    return text;
}

std::string FunctionWriter::goTo(const ::clang::GotoStmt* go)
{
    const ::clang::LabelStmt* label = go->getLabel()->getStmt();
    const std::string keyword = "goto " + go->getLabel()->getNameAsString();
    if (!m_hasWildGoto)
        return jump({{label, spanOf(label).first < spanOf(go).first}, keyword}) + "\n";
    m_intervals.join(m_scopes.front().head);
    m_outermostTarget = 0;
    const std::string nextTurn = m_program.isProfile() && spanOf(label).first < spanOf(go).first
                                   ? fmt::format("kiln_turn = kiln_next(kiln_turn, {}u); ", m_counters.newStep())
                                   : "";
    const auto isSplit = [&](const OpenScope& open) { return m_facts.scopes[open.scope].isSplit; };
    const bool isUnchecked =
        m_program.isFull() && m_program.hasBarrier(m_function->getBody()) && std::ranges::any_of(m_scopes, isSplit);
    return fmt::format("{}; {}{};\n", isUnchecked ? unvotedBranch(go->getBeginLoc()) : "", nextTurn, keyword);
}

std::string FunctionWriter::statement(const Stmt* statement)
{
    if (!statement)
        return {};
    if (const auto* block = llvm::dyn_cast<::clang::CompoundStmt>(statement))
        return "{\n" + statements(block, block->size()) + "}\n";
    if (const auto* variables = llvm::dyn_cast<::clang::DeclStmt>(statement))
        return declaration(variables);
    if (llvm::isa<::clang::SwitchCase, ::clang::LabelStmt>(statement))
        return label(statement);
    if (const auto* attributed = llvm::dyn_cast<::clang::AttributedStmt>(statement))
        return this->statement(attributed->getSubStmt()); // hints to unroll
    if (!llvm::isa<::clang::NullStmt>(statement))
        countOperations(statement->getBeginLoc(), 0);
    if (const auto* expression = llvm::dyn_cast<Expr>(statement))
        return value(expression).code + ";\n" + (m_program.hasBarrier(expression) ? keepLocalVariables() : "");
    if (const auto* code = llvm::dyn_cast<::clang::GCCAsmStmt>(statement))
        return assembly(code);
    return rejoined(statement, [&] { return control(statement); });
}

std::string FunctionWriter::label(const Stmt* statement)
{
    if (const auto* choice = llvm::dyn_cast<::clang::SwitchCase>(statement)) {
        const auto isSwitch = [](const OpenScope& open) {
            return !open.scope.isBody && llvm::isa<::clang::SwitchStmt>(open.scope.statement);
        };
        const auto open = std::find_if(m_scopes.rbegin(), m_scopes.rend(), isSwitch);
        m_intervals.join(open->head);
        m_outermostTarget = std::min<std::size_t>(m_outermostTarget, m_scopes.rend() - open - 1);
        const std::string head = m_source.text({spanOf(choice).first, m_source.tokenAt(choice->getColonLoc())});
        const std::string entry = beginBlock(open->block, open->scope.statement);
        return head + " ;\n" + entry + this->statement(choice->getSubStmt());
    }
    const auto* named = llvm::cast<::clang::LabelStmt>(statement);
    if (m_hasWildGoto) {
        m_intervals.join(m_scopes.front().head);
        m_outermostTarget = 0;
    }
    const std::string entry = beginBlock(m_block);
    return fmt::format("{}: ;\n{}{}", named->getName(), entry, this->statement(named->getSubStmt()));
}

std::string FunctionWriter::control(const Stmt* statement)
{
    if (const auto* choice = llvm::dyn_cast<::clang::IfStmt>(statement))
        return inScope({statement}, [&] { return branch(choice); });
    if (const auto* choice = llvm::dyn_cast<::clang::SwitchStmt>(statement))
        return inScope({statement}, [&] { return selection(choice); });
    if (llvm::isa<::clang::ForStmt, ::clang::WhileStmt, ::clang::DoStmt>(statement))
        return loop(statement);
    if (llvm::isa<::clang::BreakStmt, ::clang::ContinueStmt>(statement))
        return jump(breakOrContinue(llvm::isa<::clang::BreakStmt>(statement))) + "\n";
    if (const auto* exit = llvm::dyn_cast<::clang::ReturnStmt>(statement))
        return returnStatement(exit);
    if (const auto* go = llvm::dyn_cast<::clang::GotoStmt>(statement))
        return goTo(go);
    return verbatim(statement) + ";\n";
}

/// The last statement with a barrier, if more code follows it. Branches see to their own.
const Stmt* FunctionWriter::lastBarrierWithTail(std::span<Stmt* const> code)
{
    const auto last =
        std::find_if(code.rbegin(), code.rend(), [&](const Stmt* part) { return m_program.hasBarrier(part); });
    const bool hasTail =
        last != code.rend() && last != code.rbegin() && !llvm::isa<::clang::IfStmt, ::clang::SwitchStmt>(*last);
    return hasTail ? *last : nullptr;
}

const Stmt* FunctionWriter::lastSkippableBarrier()
{
    const auto* block = llvm::cast<::clang::CompoundStmt>(m_function->getBody());
    const std::span code(block->body_begin(), block->size());
    const Stmt* last = lastBarrierWithTail(code);
    // Check must also survive a goto that only some of the group take, and they would miss the added barrier.
    const bool isSkippable = last && !(m_program.isFull() && has<::clang::GotoStmt>(block))
                          && std::any_of(code.begin(), std::ranges::find(code, last) + 1, has<::clang::ReturnStmt>);
    return isSkippable ? last : nullptr;
}

/// Whether a side of a branch has a barrier, and more code after it to whose end the whole group comes.
bool FunctionWriter::endsTogether(const Stmt* side)
{
    const auto* block = llvm::dyn_cast_or_null<::clang::CompoundStmt>(side);
    const Stmt* last = block ? lastBarrierWithTail({block->body_begin(), block->size()}) : nullptr;
    const std::function<bool(const Stmt*)> jumps = [&](const Stmt* part) {
        return part
            && (llvm::isa<::clang::ReturnStmt, ::clang::GotoStmt, ::clang::BreakStmt, ::clang::ContinueStmt,
                          ::clang::LabelStmt>(part)
                || std::any_of(part->child_begin(), part->child_end(), jumps));
    };
    return last && std::none_of(std::find(block->body_begin(), block->body_end(), last), block->body_end(), jumps);
}

std::string FunctionWriter::branch(const ::clang::IfStmt* branch)
{
    const std::string test = condition(branch->getCond());
    const BarrierIntervals::Interval before = m_intervals.current();
    const std::size_t outer = m_block;
    std::string yes = beginBlock(outer, branch);
    yes += statement(branch->getThen());
    yes += endsTogether(branch->getThen()) ? "kiln_meet();\n" : "";
    const BarrierIntervals::Interval afterYes = m_intervals.current();
    m_intervals.moveTo(before);
    std::string no = branch->getElse() ? beginBlock(outer, branch) : "";
    no += statement(branch->getElse());
    no += endsTogether(branch->getElse()) ? "kiln_meet();\n" : "";
    m_intervals.join(afterYes);
    return fmt::format("if ({}) {{\n{}}}{}\n", test, yes, no.empty() ? "" : " else {\n" + no + "}");
}

std::string FunctionWriter::selection(const ::clang::SwitchStmt* selection)
{
    const std::string test = condition(selection->getCond(), true);
    m_intervals.join(m_scopes.back().head);
    const std::string cases = statement(selection->getBody());
    m_intervals.join(m_scopes.back().head);
    return fmt::format("switch ({}) {{\n{}}}\n", test, cases);
}

std::string FunctionWriter::loop(const Stmt* loop)
{
    const auto* counted = llvm::dyn_cast<::clang::ForStmt>(loop);
    const auto* leading = llvm::dyn_cast<::clang::WhileStmt>(loop);
    const auto* trailing = llvm::dyn_cast<::clang::DoStmt>(loop);
    const Expr* test = counted ? counted->getCond() : leading ? leading->getCond() : trailing->getCond();
    const Stmt* inner = counted ? counted->getBody() : leading ? leading->getBody() : trailing->getBody();
    const std::string start = counted ? statement(counted->getInit()) : "";
    const auto write = [&](const std::string& nextTurn) {
        const std::size_t outer = m_block;
        const BarrierIntervals::Interval head = m_intervals.current();
        const std::size_t checks = m_checks;
        const auto writeTest = [&] {
            const std::size_t number = m_block;
            std::string code = condition(test);
            if (Counters::Block& own = m_counters.block(number);
                own.sample.empty()) // Its lanes follow from the body's.
                own.turn.clear();
            return code;
        };
        std::string goesOn = test ? conditionally(loop, writeTest) : "1";
        const bool isCounted = counted && test && counted->getInc() && m_checks == checks;
        m_intervals.join(head);
        const bool isTogether =
            canVote() && m_program.hasBarrier(inner) && !mayBeApart() && has<::clang::ContinueStmt>(inner);
        std::string turn = (isTogether ? "kiln_meet();\n" : "") + beginBlock(outer, loop);
        const std::size_t first = m_block;
        turn += inScope({inner, true}, [&] { return statement(inner); });
        m_intervals.join(head);
        // The step runs as often as the body, unless something jumps out of that.
        const Expr* increment = counted ? counted->getInc() : nullptr;
        const auto writeStep = [&] { return value(increment).code; };
        const bool isPartOfBody = m_block == first;
        m_block = isPartOfBody ? first : outer;
        const std::string step = !increment ? "" : isPartOfBody ? writeStep() : conditionally(loop, writeStep);
        m_intervals.join(head);
        if (!isCounted && m_checks > checks && !m_program.hasBarrier(loop))
            goesOn = fmt::format("({}) && kiln_goes_on(kiln_s, {})", goesOn,
                                 m_program.addSite(loop->getBeginLoc(), "leaves"));
        if (m_program.traces())
            goesOn =
                fmt::format("!!({}) & kiln_loops{}(kiln_s)", goesOn, m_program.hasBarrier(loop) ? "_together" : "");
        if (trailing)
            return fmt::format("do {{\n{};\n{}}} while ({});\n", nextTurn, turn, goesOn);
        // PoCL miscompiles a loop with a barrier unless its test is at the end, and cannot move a test with hooks
        // there.
        if (m_program.hasBarrier(loop) && !(test && m_program.hasBarrier(test))) // that may have labels
            return fmt::format("if ({0}, {1}) do {{\n{2}}} while ({3}, {0}, {1});\n", nextTurn, goesOn, turn,
                               step.empty() ? "0" : step);
        return fmt::format("for (; {}, {}; {}) {{\n{}}}\n", nextTurn, goesOn, step, turn);
    };
    const std::string text =
        turning([&](const std::string& next) { return inScope({loop}, [&] { return write(next); }); });
    return fmt::format("{{ {}{}}}\n", start, text);
}

/// Assembly that names memory is a gap. Its outputs count as set.
std::string FunctionWriter::assembly(const ::clang::GCCAsmStmt* assembly)
{
    const std::string code = assembly->getAsmString()->getString().str();
    static const std::array<std::string_view, 7> accesses{"ld.", "st.", "atom.", "red.", "cp.", "bar.", "ldmatrix"};
    bool isGap =
        std::ranges::any_of(accesses, [&](std::string_view access) { return code.find(access) != std::string::npos; })
        && code.find('[') != std::string::npos;
    std::vector<Replacement> operands;
    std::string before, after;
    for (const Expr* output : assembly->outputs()) {
        const Place target = place(output);
        Value result{newName()};
        result.isVarying = true;
        const bool isRead = assembly->isOutputPlusConstraint(operands.size());
        before +=
            fmt::format("{}{}; ", m_types.declare(target.type, result.code), isRead ? " = " + load(target).code : "");
        after += store(target, target.type->isPointerType() ? lookedUp(result, target.type) : result).code + "; ";
        operands.push_back({spanOf(output), result.code});
    }
    for (const Expr* input : assembly->inputs()) {
        const Value given = value(input);
        isGap |= !given.origin.empty() && !isHandle(input->getType());
        makeOpaque(given.roots);
        operands.push_back({spanOf(input), given.code});
    }
    return fmt::format("{{ {}; {}{}; {}}}\n",
                       isGap ? gap(assembly->getBeginLoc(), "what inline assembly does with memory") : "", before,
                       m_source.text(spanOf(assembly), std::move(operands)), after);
}

} // namespace kiln::instrument

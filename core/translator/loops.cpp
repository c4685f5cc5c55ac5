#include "core/translator/function_writer.h"
#include "core/translator/literals.h"

#include <utility>

namespace kiln::cuda {

/// Any of C++'s loops. Each part but the body may be null.
struct FunctionWriter::Loop
{
    const Stmt* whole = nullptr;
    const Stmt* body = nullptr;
    const Expr *condition = nullptr, *increment = nullptr;
    const Stmt* conditionVariable = nullptr;
    const Stmt* element = nullptr; ///< the variable of a range-based for
    std::string pragma{};

    bool testsLast() const { return isa<DoStmt>(whole); }
};

void FunctionWriter::loop(const Stmt* statement, const std::string& pragma)
{
    const auto write = [&](Loop loop, const std::string& start = {}) {
        loop.pragma = pragma;
        const bool isSplit = loop.conditionVariable || (m_flow && m_flow->splitLoops.contains(statement));
        conditionally([&] { isSplit ? splitLoop(loop) : plainLoop(loop, start); });
    };
    if (const auto* leading = dyn_cast<WhileStmt>(statement))
        return write(
            {statement, leading->getBody(), leading->getCond(), nullptr, leading->getConditionVariableDeclStmt()});
    if (const auto* trailing = dyn_cast<DoStmt>(statement))
        return write({statement, trailing->getBody(), trailing->getCond()});
    if (const auto* range = dyn_cast<CXXForRangeStmt>(statement)) {
        if (!range->getCond())
            refuseAt(range, "This depends on a declaration that has an error.");
        return withHead(range, {range->getInit(), range->getRangeStmt(), range->getBeginStmt(), range->getEndStmt()},
                        [&] {
                            write({statement, range->getBody(), range->getCond(), range->getInc(), nullptr,
                                   range->getLoopVarStmt()});
                        });
    }
    const auto* counted = cast<ForStmt>(statement);
    const Loop loop{statement, counted->getBody(), counted->getCond(), counted->getInc(),
                    counted->getConditionVariableDeclStmt()};
    // Each variable may have its own address space, so several cannot share a declaration.
    const auto* declarations = dyn_cast_or_null<DeclStmt>(counted->getInit());
    const auto* counter =
        declarations && declarations->isSingleDecl() ? dyn_cast<VarDecl>(declarations->getSingleDecl()) : nullptr;
    const auto* start = dyn_cast_or_null<Expr>(counted->getInit());
    const bool fitsHead = (start || (counter && counter->getType()->isScalarType() && counter->hasLocalStorage()))
                       && !loop.conditionVariable && !(m_flow && m_flow->splitLoops.contains(statement));
    if (fitsHead)
        write(loop, start ? effectOf(expression(start)) : declaration(counter));
    else
        withHead(counted, {counted->getInit()}, [&] { write(loop); });
}

std::string FunctionWriter::headPart(const Expr* part, const Loop& loop)
{
    if (!part)
        return {};
    const bool usedVolatile = std::exchange(m_usesVolatile, false);
    const Hoisted hoisted = apart(part);
    if (!hoisted.before.empty() || m_usesVolatile)
        m_root->m_hasLearnt |= m_flow->splitLoops.insert(loop.whole).second;
    m_usesVolatile = usedVolatile;
    return part == loop.increment ? effectOf(hoisted.code) : hoisted.code.text;
}

void FunctionWriter::plainLoop(const Loop& loop, const std::string& start)
{
    const std::string condition = headPart(loop.condition, loop), increment = headPart(loop.increment, loop);
    if (!loop.pragma.empty() && !hasRounds())
        line(loop.whole, loop.pragma);
    line(loop.whole, loop.testsLast()             ? "do {"
                     : isa<WhileStmt>(loop.whole) ? fmt::format("while ({}) {{", condition)
                                                  : fmt::format("for ({}; {}; {}) {{", start, condition, increment));
    turn(loop, {}, {});
    if (loop.testsLast())
        line(loop.condition, fmt::format("}} while ({});", condition));
    else
        close("}");
}

/// The head's parts become statements of the body.
void FunctionWriter::splitLoop(const Loop& loop)
{
    const auto test = [&] {
        if (loop.conditionVariable)
            statement(loop.conditionVariable, false);
        if (loop.condition) {
            const Code holds = readInStep(expression(loop.condition), m_context.BoolTy, loop.condition);
            line(loop.condition, fmt::format("if (!{}) break;", holds.as(Binding::Prefix)));
        }
    };
    line(loop.whole, "for (;;) {");
    turn(loop, loop.testsLast() ? std::function<void()>() : test, [&] {
        if (loop.testsLast())
            test();
        else if (loop.increment)
            statement(loop.increment, false);
    });
    close("}");
}

void FunctionWriter::turn(const Loop& loop, const std::function<void()>& before, const std::function<void()>& after)
{
    const std::size_t start = m_text.size() - 1;
    const KernelFlow earlier = m_flow ? KernelFlow{.points = m_flow->points, .skips = m_flow->skips} : KernelFlow();
    const bool endsWithStep = m_flow && m_flow->steppingLoops.contains(loop.whole);
    const std::string end = after || endsWithStep ? fmt::format("kiln_continue_{}", ++m_root->m_labels) : "";
    ++m_depth;
    if (before)
        before();
    if (loop.element)
        statement(loop.element, false);
    m_continues.push_back(end.empty() ? "continue;" : "goto " + end + ";");
    const bool hasOwnBlock = !end.empty() || loop.element;
    m_depth -= hasOwnBlock ? 0 : 1;
    block(loop.body, hasOwnBlock ? "{" : "", hasOwnBlock ? "}" : "");
    m_depth += hasOwnBlock ? 0 : 1;
    m_continues.pop_back();
    if (!end.empty())
        close(end + ":;");
    if (endsWithStep) // or a thread that skips a step gets a turn ahead
        stepTogether(loop.body->getEndLoc());
    if (after)
        after();
    --m_depth;
    if (!m_flow || m_flow->points == earlier.points)
        return;
    if (m_flow->lastStep > earlier.points && m_flow->skips > earlier.skips)
        m_root->m_hasLearnt |= m_flow->steppingLoops.insert(loop.whole).second;
    m_text.insert(start, cutOfCycle());
}

} // namespace kiln::cuda

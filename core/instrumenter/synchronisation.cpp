// Barriers, fences and asynchronous copies.

#include "core/instrumenter/function_writer.h"
#include "core/model/cuda.h"

namespace kiln::instrument {
namespace {

bool hasFlag(const CallExpr* call, std::string_view flag)
{
    const auto* flags = llvm::dyn_cast<::clang::BinaryOperator>(call->getArg(0)->IgnoreParenImpCasts());
    const auto* last = flags ? llvm::dyn_cast<::clang::DeclRefExpr>(flags->getRHS()->IgnoreParenImpCasts()) : nullptr;
    return last && std::string_view(last->getDecl()->getName()) == flag;
}

} // namespace

std::string FunctionWriter::arrive(SourceLocation location)
{
    if (!mayBeApart())
        return {};
    return fmt::format("if (kiln_s->is_apart) {{ kiln_diverge(kiln_s, {}); {} }}",
                       m_program.addSite(location, "reaches this"), flight());
}

Value FunctionWriter::barrier(const CallExpr* call, std::string_view name)
{
    countOperations(call->getBeginLoc(), 1);
    const bool isForWarp = hasFlag(call, warpBarrierFlag);
    if (name != "sub_group_barrier" && !isForWarp)
        countBarrier();
    if (!m_program.isFull())
        return spliced(call);
    m_facts.hasClock = true;
    const Expr* argument = call->getArg(0);
    const std::string flags = newName();
    const std::string setup = fmt::format("uint {} = {};", flags, value(argument).code);
    const std::string real = fmt::format("{}(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE{}{})", name,
                                         m_program.isConstant(argument) ? " | " + verbatim(argument) : "",
                                         call->getNumArgs() > 1 ? ", " + value(call->getArg(1)).code : "");
    if (name == "sub_group_barrier") {
        m_facts.hasSubGroupBarriers = true;
        return {
            fmt::format("({{ {0} {1}; kiln_tick(kiln_s, {2} & CLK_LOCAL_MEM_FENCE, {2} & ~CLK_LOCAL_MEM_FENCE); }})",
                        setup, real, flags)};
    }
    if (isForWarp) {
        m_facts.hasWarpBarriers = true;
        return {fmt::format("({{ {} {}; kiln_tick(kiln_s, true, true); }})", arrive(call->getBeginLoc()), real)};
    }
    ::clang::Expr::EvalResult known;
    if (argument->EvaluateAsInt(known, m_source.context()) && known.Val.getInt()[0]) // CLK_LOCAL_MEM_FENCE
        m_intervals.passBarrier();
    const std::string arrival = arrive(call->getBeginLoc());
    return {fmt::format("({{ {} {} {}; kiln_pass_barrier(kiln_s, {}, {}); }})", setup, arrival, real,
                        m_program.addSite(call->getBeginLoc(), "reaches this"), flags)};
}

Value FunctionWriter::fence(const CallExpr* call, std::string_view)
{
    if (m_program.isFull() && hasFlag(call, blockBarrierFlag))
        return {fmt::format("kiln_pass_barrier(kiln_s, {}, {})", m_program.addSite(call->getBeginLoc(), "reaches this"),
                            verbatim(call->getArg(0)))};
    Value result = spliced(call);
    m_facts.hasFences |= m_program.isFull();
    if (m_facts.synchronises())
        result.code = fmt::format("({}, kiln_fence(kiln_s))", result.code);
    return result;
}

Value FunctionWriter::event(const Expr* expression, const std::string& lvalue)
{
    const auto* copy = llvm::dyn_cast<CallExpr>(expression->IgnoreParenImpCasts());
    if (copy && !definitionCalledBy(copy)
        && (calleeName(copy) == "async_work_group_copy" || calleeName(copy) == "async_work_group_strided_copy"))
        return asynchronousCopy(copy, "(ulong)&" + lvalue);
    Value result = value(expression);
    if (m_facts.hasCopies && !expression->IgnoreParenCasts()->getType()->isIntegerType())
        result.code = fmt::format("(kiln_forget_events(kiln_s), {})", result.code);
    return result;
}

Value FunctionWriter::asynchronousCopy(const CallExpr* call, const std::string& event)
{
    const bool isStrided = call->getNumArgs() == 5;
    std::array sides{pointee(call->getArg(0)), pointee(call->getArg(1))};
    const std::string count = newName(), stride = newName(), isWhole = newName();
    std::string setup =
        fmt::format("{}{}size_t {} = {}, {} = {}; bool {} = 1; ", sides[0].setup, sides[1].setup, count,
                    use(value(call->getArg(2)), call->getArg(2), "copies by"), stride,
                    isStrided ? use(value(call->getArg(3)), call->getArg(3), "copies by") : "1", isWhole);
    std::string hooks;
    for (Place& side : sides) {
        const bool isWrite = &side == sides.data();
        const std::string step = side.space == AddressSpace::Local ? "1" : stride;
        side.setup.clear();
        side.location = call->getBeginLoc();
        const std::string action = isWrite ? "copies to" : "copies from";
        // The first and the last element stand for all. One work-item reports for its group.
        const Access first = check(side, action);
        side.offset = fmt::format(" + ({} - 1) * {} * {}", count, step, side.shape.bytes);
        const Access last = check(side, action);
        setup += fmt::format("if ({0}) {{ {1}if ({2}) {{ {3}{4} &= {5}; }} else {4} = 0; }} ", count, first.setup,
                             first.isAllowed, last.setup, isWhole, last.isAllowed);
        const std::string origin = newName();
        const std::string where = fmt::format("{0}, (ulong){1} - {0}.base", origin, side.pointer);
        hooks += fmt::format("kiln_origin {} = {}; ", origin, originOrNone(side.root));
        if (m_program.watchesStores() && isWrite)
            hooks += fmt::format("kiln_stored(kiln_s, {}, {}, {} * {} * {}); ", first.site, where, count, step,
                                 side.shape.bytes);
        const std::string bytes = fmt::format("kiln_s->local_id ? 0 : {} * {}", count, side.shape.bytes);
        hooks += countBytes(side, isWrite ? AccessKind::Store : AccessKind::Load, bytes, false);
        if (m_program.mapsTouches() && side.space == AddressSpace::Global) {
            narrowGranules(side);
            hooks += fmt::format("kiln_touch_copy(kiln_s, {}, {}, {}, {}, {:d}); ", where, side.shape.bytes, count,
                                 step, isWrite);
        }
        if (!m_program.isFull())
            continue;
        if (isWrite) {
            noteWrite(side);
            m_intervals.addCopy(side.root.roots);
        }
        for (const std::uint32_t region : isWrite ? Roots() : side.root.roots)
            m_facts.regions[region].hasRacingReads = true;
        hooks += fmt::format("kiln_copy_side(kiln_s, {}, {}, {}, {}, {}, {:d}); ", first.site, where, side.shape.bytes,
                             count, step, isWrite);
    }
    const Expr* earlier = call->getArg(call->getNumArgs() - 1);
    if (m_program.isFull()) {
        m_facts.hasCopies = m_facts.hasClock = true;
        // A copy that joins an event gives that event a second name.
        const bool isRenamed =
            !earlier->IgnoreParenCasts()->getType()->isIntegerType() && "(ulong)&" + verbatim(earlier) != event;
        hooks =
            fmt::format("kiln_begin_copy(kiln_s, {}, {}); {}{}kiln_s->pending |= 1u << kiln_s->copies % KILN_EVENTS; ",
                        m_program.addSite(call->getBeginLoc(), "reaches this"), event,
                        isRenamed ? "kiln_forget_events(kiln_s); " : "", hooks);
    }
    return {fmt::format("({{ {0}{1} {2} = {3} ? {2} : 0; {4}{5}({6}, {7}, {2}{8}, {9}); }})", setup,
                        arrive(call->getBeginLoc()), count, isWhole, hooks, calleeName(call), sides[0].pointer,
                        sides[1].pointer, isStrided ? ", " + stride : "", value(earlier).code)};
}

Value FunctionWriter::waitForCopies(const CallExpr* call)
{
    // The events stay as the user wrote them, since drivers differ in the address space that they take them in.
    if (!m_facts.hasCopies)
        return {verbatim(call)};
    const std::string count = newName(), events = newName();
    const Expr* list = call->getArg(1)->IgnoreParenImpCasts();
    const std::string given = value(list->getType()->isArrayType() ? call->getArg(1) : list).code;
    // The barrier lets every work-item see what the others recorded of the copies. It orders none of the user's
    // accesses.
    return {
        fmt::format("({{ int {0} = {1}; private event_t* {2} = (private event_t*){3}; {4} wait_group_events({0}, {2}); "
                    "barrier(CLK_GLOBAL_MEM_FENCE); kiln_wait(kiln_s, (ulong){2}, {0}); }})",
                    count, value(call->getArg(0)).code, events, given, arrive(call->getBeginLoc()))};
}

} // namespace kiln::instrument

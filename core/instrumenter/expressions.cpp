// Finds what to do for each kind of expression. One that needs nothing keeps its text, around its instrumented parts.

#include "core/instrumenter/function_writer.h"

namespace kiln::instrument {
namespace {

void collectLeaves(const ::clang::InitListExpr* list, std::vector<const Expr*>& leaves)
{
    for (const Expr* init : list->inits()) {
        if (const auto* inner = llvm::dyn_cast_or_null<::clang::InitListExpr>(init))
            collectLeaves(inner, leaves);
        else if (init && !llvm::isa<::clang::ImplicitValueInitExpr, ::clang::NoInitExpr>(init))
            leaves.push_back(init);
    }
}

} // namespace

TokenSpan FunctionWriter::spanOf(const Stmt* statement) const
{
    return m_source.span(statement->getSourceRange());
}

std::string FunctionWriter::verbatim(const Stmt* statement) const
{
    return m_source.text(spanOf(statement));
}

Value FunctionWriter::spliced(const Expr* expression)
{
    Value result;
    std::vector<Replacement> parts;
    for (const Stmt* child : expression->children()) {
        const auto* operand = llvm::dyn_cast_or_null<Expr>(child);
        if (!operand || operand->getType()->isFunctionPointerType() || operand->getType()->isFunctionType())
            continue;
        Value part = value(operand);
        result.isVarying |= part.isVarying;
        parts.push_back({spanOf(operand), std::move(part.code)});
    }
    result.code = m_source.text(spanOf(expression), std::move(parts));
    return result;
}

Value FunctionWriter::value(const Expr* expression)
{
    if (llvm::isa<::clang::ParenExpr>(expression) && m_source.isUsers(expression->getBeginLoc())) {
        if (const auto mark = m_source.tokens()[m_source.tokenAt(expression->getBeginLoc())].mark)
            return {marked(m_program.marks[*mark], expression)};
    }
    if (expression->getType()->isSamplerT())
        return sampler(expression);
    if (m_program.isConstant(expression) || llvm::isa<::clang::UnaryExprOrTypeTraitExpr>(expression))
        return {verbatim(expression)};
    if (const auto* brackets = llvm::dyn_cast<::clang::ParenExpr>(expression)) {
        Value inner = value(brackets->getSubExpr());
        inner.code = "(" + inner.code + ")";
        return inner;
    }
    if (const Expr* chosen = expression->IgnoreParens(); chosen != expression) { // _Generic, or __extension__
        Value inner = value(chosen);
        inner.code = "(" + inner.code + ")";
        return inner;
    }
    const bool isPart =
        llvm::isa<::clang::MemberExpr, ::clang::ExtVectorElementExpr, ::clang::ArraySubscriptExpr>(expression);
    if (isPart
        || (expression->isGLValue() && !expression->getType()->isArrayType() && !expression->getType()->isVoidType()
            && !expression->getType()->isFunctionType()))
        return load(place(expression));
    if (const auto* conversion = llvm::dyn_cast<::clang::CastExpr>(expression))
        return cast(conversion);
    if (const auto* operation = llvm::dyn_cast<::clang::UnaryOperator>(expression))
        return unary(operation);
    if (const auto* operation = llvm::dyn_cast<::clang::BinaryOperator>(expression))
        return binary(operation);
    if (const auto* choice = llvm::dyn_cast<::clang::ConditionalOperator>(expression))
        return conditional(choice);
    if (const auto* invocation = llvm::dyn_cast<CallExpr>(expression))
        return call(invocation);
    if (const auto* list = llvm::dyn_cast<::clang::InitListExpr>(expression))
        return literal(list, list);
    if (const auto* block = llvm::dyn_cast<::clang::StmtExpr>(expression))
        return statementExpression(block);
    if (const auto* reinterpretation = llvm::dyn_cast<::clang::AsTypeExpr>(expression)) {
        const Expr* operand = reinterpretation->getSrcExpr();
        if (const auto* brackets = llvm::dyn_cast<::clang::ParenExpr>(operand->IgnoreImpCasts());
            brackets && brackets->getBeginLoc().isMacroID())
            operand = brackets->getSubExpr(); // these brackets are the macro's own
        Value result = value(operand);
        result.code = m_source.text(spanOf(expression), {{spanOf(operand), result.code}});
        const unsigned from = laneCount(operand->getType()), to = laneCount(expression->getType());
        result.unset = from == to ? result.unset : spreadMask(result.unset, from, to, true);
        return result;
    }
    if (llvm::isa<::clang::BlockExpr, ::clang::BinaryConditionalOperator, ::clang::AtomicExpr>(expression)) {
        Value result{fmt::format("({}, {})", gap(expression->getBeginLoc(), "an extension of the language"),
                                 verbatim(expression))};
        result.isVarying = true;
        return expression->getType()->isPointerType() ? lookedUp(result, expression->getType()) : result;
    }
    return spliced(expression);
}

std::string FunctionWriter::use(const Value& value, const Expr* expression, std::string action)
{
    if (value.unset.empty())
        return value.code;
    const std::string held = newName();
    return fmt::format("({{ {} = {}; kiln_use(kiln_s, {}, {} & {}u); {}; }})",
                       m_types.declare(expression->getType(), held), value.code,
                       m_program.addSite(expression->getBeginLoc(), std::move(action)), value.unset,
                       m_types.maskShape(expression->getType()).fields, held);
}

Value FunctionWriter::cast(const ::clang::CastExpr* cast)
{
    const Expr* operand = cast->getSubExpr();
    const QualType from = operand->getType(), to = cast->getType();
    if (cast->getCastKind() == ::clang::CK_ArrayToPointerDecay)
        return decay(operand, to);
    if (cast->getCastKind() == ::clang::CK_NullToPointer || cast->getCastKind() == ::clang::CK_ZeroToOCLOpaqueType
        || (to->isPointerType() && cast->isNullPointerConstant(m_source.context(), Expr::NPC_ValueDependentIsNotNull)))
        return {verbatim(cast)};
    if (!m_source.isUsers(m_source.context().getSourceManager().getSpellingLoc(operand->getBeginLoc()))
        && spanOf(operand).first == spanOf(operand).last)
        return {verbatim(cast)}; // NULL
    const bool wasNeedless = std::exchange(m_isNeedlesslyDouble, isNeedlesslyDouble(cast) || m_isNeedlesslyDouble);
    Value result = value(operand);
    m_isNeedlesslyDouble = wasNeedless;
    if (from->isPointerType() && to->isPointerType()
        && spaceOf(from->getPointeeType()) != spaceOf(to->getPointeeType()))
        return rebased(std::move(result), from, to);
    const bool mayOverflow =
        cast->getCastKind() == ::clang::CK_FloatingCast && m_types.sizeOf(to) < m_types.sizeOf(from);
    if (m_program.seeksOrigin() && mayOverflow) {
        std::string setup;
        result = hold(operand, std::move(result), setup);
        return {
            fmt::format("({{ {}{}; }})", setup, watched(to, cast->getBeginLoc(), result.code, {{from, result.code}}))};
    }
    if (llvm::isa<::clang::ExplicitCastExpr>(cast))
        result.code = m_source.text(spanOf(cast), {{spanOf(operand), result.code}});
    if (laneCount(from) != laneCount(to))
        result.unset = spreadMask(result.unset, laneCount(from), laneCount(to));
    if (!to->isPointerType() && !isHandle(to)
        && !(to->isIntegerType() && m_types.sizeOf(to) == m_types.sizeOf(m_source.context().VoidPtrTy)))
        result.origin.clear();
    return cast->getCastKind() == ::clang::CK_IntegralToPointer && result.origin.empty() ? lookedUp(result, to)
                                                                                         : result;
}

Value FunctionWriter::decay(const Expr* array, QualType pointerType)
{
    const Place whole = place(array);
    if (whole.variable || !whole.pointer.empty())
        return addressOf(whole, "");
    const std::string address = newSlot("ulong");
    Value result{fmt::format("(({})({} = (ulong){}))", m_types.declare(pointerType), address, whole.lvalue)};
    result.origin = fmt::format("kiln_unnamed({}, {}, KILN_LITERAL, {})", address, m_types.sizeOf(array->getType()),
                                static_cast<int>(spaceOf(array->getType()).value_or(AddressSpace::Private)));
    result.isVarying = whole.isVarying;
    return result;
}

Value FunctionWriter::addressOf(const Place& target, std::string_view symbol)
{
    if (target.variable)
        factsOf(target.variable).isInMemory = true;
    const std::string address = fmt::format("{}{}", symbol, target.lvalue);
    if (!target.variable && target.pointer.empty())
        return lookedUp({address}, m_source.context().getPointerType(target.type));
    Value result = target.variable ? regionValue(target.variable, true) : target.root;
    result.code = target.setup.empty() ? address : fmt::format("({{ {}{}; }})", target.setup, address);
    result.unset.clear();
    result.isVarying = target.isVarying;
    return result;
}

Value FunctionWriter::lookedUp(Value pointer, QualType type)
{
    const std::optional<AddressSpace> space = spaceOf(type->getPointeeType());
    const std::string held = newName();
    pointer.origin = newSlot("kiln_origin", "KILN_NOWHERE");
    pointer.roots = m_program.searchedRegions(space);
    pointer.code = fmt::format("({{ {0} = {1}; {2} = kiln_look_up(kiln_s, (ulong){3}, !{3}, {4}); {3}; }})",
                               m_types.declare(type, held), pointer.code, pointer.origin, held,
                               space ? static_cast<int>(*space) : 4);
    return pointer;
}

Value FunctionWriter::rebased(Value pointer, QualType from, QualType to)
{
    const std::string before = newName(), after = newName();
    const std::string origin = newSlot("kiln_origin", "KILN_NOWHERE");
    pointer.code =
        fmt::format("({{ {0} = {1}; {2} = ({3}){4}; {5} = kiln_rebased({6}, (ulong){4}, (ulong){7}); {7}; }})",
                    m_types.declare(from, before), pointer.code, m_types.declare(to, after), m_types.declare(to),
                    before, origin, originOrNone(pointer), after);
    pointer.origin = origin;
    return pointer;
}

Value FunctionWriter::sampler(const Expr* expression)
{
    Value result{verbatim(expression)};
    const Expr* source = expression->IgnoreParenCasts();
    while (const auto* name = llvm::dyn_cast<::clang::DeclRefExpr>(source)) {
        const auto* variable = llvm::dyn_cast<VarDecl>(name->getDecl());
        if (llvm::isa_and_nonnull<::clang::ParmVarDecl>(variable) && variable->getType()->isSamplerT()) {
            result.origin = originSlot(variable);
            return result;
        }
        if (!variable || !variable->getAnyInitializer())
            break;
        source = variable->getAnyInitializer()->IgnoreParenCasts();
    }
    ::clang::Expr::EvalResult known;
    if (source->getType()->isIntegerType() && source->EvaluateAsInt(known, m_source.context())) {
        // In Clang's header, bit 0 is CLK_NORMALIZED_COORDS_TRUE, and the next three are 0 for CLK_ADDRESS_NONE.
        const std::int64_t flags = known.Val.getInt().getExtValue();
        if ((flags & 0xe) == 0)
            result.origin =
                fmt::format("kiln_unnamed(0, KILN_UNCLAMPED{}, 0, 0)", flags & 1 ? " | KILN_NORMALIZED" : "");
    }
    return result;
}

/// A vector's lanes keep their masks. An array's or a struct's parts count as set.
Value FunctionWriter::literal(const Expr* expression, const ::clang::InitListExpr* list)
{
    std::vector<const Expr*> leaves;
    collectLeaves(list->isSemanticForm() ? list : list->getSemanticForm(), leaves);
    Value result;
    std::vector<Replacement> parts;
    unsigned lane = 0;
    for (const Expr* leaf : leaves) {
        const TokenSpan span = spanOf(leaf);
        const auto isRepeated = [&](const Replacement& part) { return part.span.first == span.first; };
        if (llvm::isa<::clang::StringLiteral>(leaf->IgnoreParenImpCasts())
            || (!m_program.isConstant(leaf) && std::ranges::any_of(parts, isRepeated)))
            continue;
        Value part = value(leaf);
        if (list->getType()->isVectorType() && !part.unset.empty() && lane < 32)
            result.unset = eitherMask(
                result.unset, fmt::format("(({} & {}u) << {})", part.unset, lowBits(laneCount(leaf->getType())), lane));
        if (list->getType()->isPointerType()) {
            result.origin = part.origin;
            result.roots = part.roots;
        }
        lane += laneCount(leaf->getType());
        result.isVarying |= part.isVarying;
        if (!m_program.isConstant(leaf))
            parts.push_back({span, std::move(part.code)});
    }
    result.code = m_source.text(spanOf(expression), std::move(parts));
    return result;
}

Value FunctionWriter::conditional(const ::clang::ConditionalOperator* conditional)
{
    const Expr* test = conditional->getCond();
    const QualType type = conditional->getType();
    if (test->getType()->isVectorType()) {
        const Value choice = value(test), yes = value(conditional->getTrueExpr()),
                    no = value(conditional->getFalseExpr());
        const std::string both =
            yes.unset.empty() || no.unset.empty() ? "" : fmt::format("({} & {})", yes.unset, no.unset);
        return {fmt::format("{} ? {} : {}", choice.code, yes.code, no.code),
                {},
                {},
                eitherMask(choice.unset, both),
                choice.isVarying || yes.isVarying || no.isVarying};
    }
    Value result;
    result.code = inScope({conditional}, [&] {
        std::string choice = condition(test);
        const BarrierIntervals::Interval before = m_intervals.current();
        Value yes, no;
        yes.code = conditionally(conditional, [&] { return (yes = value(conditional->getTrueExpr())).code; });
        const BarrierIntervals::Interval afterYes = m_intervals.current();
        m_intervals.moveTo(before);
        no.code = conditionally(conditional, [&] { return (no = value(conditional->getFalseExpr())).code; });
        m_intervals.join(afterYes);
        result.isVarying = m_facts.scopes[{conditional}].isSplit || yes.isVarying || no.isVarying;
        const bool hasMask = !yes.unset.empty() || !no.unset.empty();
        if (hasMask || type->isPointerType()) {
            const std::string taken = newSlot("bool");
            choice = fmt::format("({} = ({}))", taken, choice);
            if (hasMask)
                result.unset = fmt::format("({} ? {} : {})", taken, maskOrZero(yes.unset), maskOrZero(no.unset));
            if (type->isPointerType())
                result.origin = fmt::format("({} ? {} : {})", taken, originOrNone(yes), originOrNone(no));
            result.roots = yes.roots;
            result.roots.insert(no.roots.begin(), no.roots.end());
        }
        return fmt::format("{} ? {} : {}", choice, yes.code, no.code);
    });
    return result;
}

Value FunctionWriter::statementExpression(const ::clang::StmtExpr* expression)
{
    const ::clang::CompoundStmt* block = expression->getSubStmt();
    const auto* last = block->body_empty() ? nullptr : llvm::dyn_cast<Expr>(block->body_back());
    const std::string before = statements(block, block->size() - (last ? 1 : 0));
    Value result = last ? value(last) : Value();
    result.code = fmt::format("({{ {}{}; }})", before, result.code);
    return result;
}

} // namespace kiln::instrument

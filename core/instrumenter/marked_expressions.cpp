// Writes what stands for a mark: a step, a watch, a breakpoint's condition or a probe.

#include "core/instrumenter/function_writer.h"
#include "core/model/text.h"

namespace kiln::instrument {
namespace {

constexpr std::uint64_t mostWatchedBytes = 512;

/// Whether it is a private variable of `function` or a part of one, with no pointer on the way.
bool isOwnVariable(const Expr* place, const ::clang::FunctionDecl* function)
{
    place = place->IgnoreParenImpCasts();
    if (const auto* subscript = llvm::dyn_cast<::clang::ArraySubscriptExpr>(place))
        return !subscript->getBase()->IgnoreParenImpCasts()->getType()->isPointerType()
            && isOwnVariable(subscript->getBase(), function);
    if (const auto* member = llvm::dyn_cast<::clang::MemberExpr>(place))
        return !member->isArrow() && isOwnVariable(member->getBase(), function);
    if (const auto* lanes = llvm::dyn_cast<::clang::ExtVectorElementExpr>(place))
        return !lanes->isArrow() && isOwnVariable(lanes->getBase(), function);
    const auto* name = llvm::dyn_cast<::clang::DeclRefExpr>(place);
    return name && function && name->getDecl()->getParentFunctionOrMethod() == function
        && spaceOf(name->getType()) == AddressSpace::Private;
}

/// Names the first thing in a statement that the kernel would notice. `function` is the helper that it is the body of.
std::string effectOf(const Stmt* statement, const ::clang::FunctionDecl* function, bool allowsSubGroups)
{
    if (!statement)
        return {};
    const auto* binary = llvm::dyn_cast<::clang::BinaryOperator>(statement);
    const auto* unary = llvm::dyn_cast<::clang::UnaryOperator>(statement);
    if ((binary && binary->isAssignmentOp() && !isOwnVariable(binary->getLHS(), function))
        || (unary && unary->isIncrementDecrementOp() && !isOwnVariable(unary->getSubExpr(), function)))
        return function ? fmt::format("{} writes to memory", function->getNameAsString()) : "It assigns";
    if (const auto* call = llvm::dyn_cast<CallExpr>(statement); call && !definitionCalledBy(call)) {
        const std::string name = calleeName(call);
        const bool takesPointer = std::any_of(call->arg_begin(), call->arg_end(), [](const Expr* argument) {
            return argument->getType()->isPointerType();
        });
        if (isGroupFunction(name) || name.starts_with("write_image") || (takesPointer && !name.starts_with("vload"))
            || (!allowsSubGroups && name.find("sub_group_") != std::string::npos && !name.starts_with("get_")))
            return "It calls " + name;
    }
    for (const Stmt* child : statement->children()) {
        if (std::string effect = effectOf(child, function, allowsSubGroups); !effect.empty())
            return effect;
    }
    return {};
}

} // namespace

std::string FunctionWriter::objectionTo(const Expr* expression, bool isForAll)
{
    std::string effect = effectOf(expression, nullptr, isForAll);
    for (const ::clang::FunctionDecl* callee : functionsCalledBy(expression)) {
        if (callee == m_function)
            return fmt::format("It cannot call {} from inside that function.", callee->getNameAsString());
        if (effect.empty() && !callee->getName().startswith("kiln_"))
            effect = effectOf(callee->getBody(), callee, isForAll);
    }
    if (!effect.empty())
        return effect + ", which would change the run.";
    const Type type = m_types.describe(expression->getType());
    return type.size == 0 ? fmt::format("A {} has no value to show.", type.name) : "";
}

std::string FunctionWriter::marked(const Marks::Mark& mark, const Expr* whole)
{
    if (!mark.expression)
        return fmt::format("kiln_step(kiln_s, KILN_STATEMENT, {})", mark.site);
    const Expr* expression = llvm::cast<::clang::BinaryOperator>(whole->IgnoreParens())->getRHS()->IgnoreImpCasts();
    std::string error = objectionTo(expression, m_program.probes());
    const std::string code = m_program.options.expressions[*mark.expression].line == 0
                               ? watch(mark, expression, std::move(error))
                               : probeOrCondition(mark, expression, std::move(error));
    return code.empty() ? "(void)0" : "({ " + code + " })";
}

std::string FunctionWriter::watch(const Marks::Mark& mark, const Expr* expression, std::string error)
{
    TraceLayout& layout = m_program.draft.trace;
    const QualType type = expression->getType();
    const std::optional<Place> array =
        error.empty() && type->isArrayType() ? std::optional(place(expression)) : std::nullopt;
    if (array && !array->variable && array->pointer.empty())
        error = "A literal array cannot be watched.";
    const auto [known, isNew] = m_program.draft.watches.try_emplace(
        {m_function, *mark.expression, error.empty() ? type.getCanonicalType().getAsString() : error},
        layout.watches.size());
    const std::string& text = m_program.options.expressions[*mark.expression].text;
    if (isNew)
        layout.watches.push_back(error.empty() ? slotFor(text, type, true, mostWatchedBytes, true)
                                               : TracedValue{.name = text, .error = error});
    layout.sites[mark.site].watches.resize(m_program.options.expressions.size(), UINT32_MAX);
    layout.sites[mark.site].watches[*mark.expression] = known->second;
    if (!error.empty())
        return {};

    const TracedValue slot = layout.watches[known->second];
    std::string evaluation, keeping;
    if (array) {
        evaluation = check(*array, "reads").setup;
        keeping = fmt::format("KILN_KEEP_COPY(kiln_s, {0}, {1}, {2}, {2})", slot.slot, bytesAt(*array), slot.bytes);
    } else {
        Value result = value(expression);
        evaluation =
            fmt::format("{} = {};", m_types.declare(type, "kiln_value"), std::exchange(result.code, "kiln_value"));
        keeping = keep(slot, result);
    }
    return fmt::format(
        "if (__builtin_expect(kiln_s->mode & KILN_KEEPS, 0)) {{ uint kiln_mode = kiln_hush(kiln_s); {} "
        "bool kiln_is_sound = kiln_unhush(kiln_s, kiln_mode); kiln_keep_flag(kiln_s, {}, kiln_is_sound); "
        "if (kiln_is_sound) {{ {} }} }}",
        evaluation, *slot.flag, keeping);
}

std::string FunctionWriter::probeOrCondition(const Marks::Mark& mark, const Expr* expression, std::string error)
{
    PlacedExpression& placed = m_program.draft.trace.expressions[*mark.expression];
    const QualType type = expression->getType();
    const Type described = m_types.describe(type);
    const bool isProbe = m_program.probes();
    if (error.empty() && isProbe && (described.isAggregate() || type->isPointerType()))
        error = fmt::format("A probe takes a number or a vector, and this is a {}. Probe one of its parts.",
                            described.name);
    if (error.empty() && !isProbe && !type->isScalarType())
        error = fmt::format("A condition must be a number, and this is a {}.{}", described.name,
                            type->isVectorType() ? " Use any() or all()." : "");
    if (!error.empty() && placed.error.empty())
        placed.error = error;
    // Two instances of a template may give it different types.
    if (!error.empty()
        || (isProbe && ((placed.line > 0 && placed.type != described) || !m_probes.insert(*mark.expression).second)))
        return {};
    placed.line = m_program.draft.trace.sites[mark.site].line;
    placed.type = described;
    std::ranges::copy(m_program.marks.kernelsOf(mark.site), std::back_inserter(placed.kernels));
    const std::string code = value(expression).code;
    if (!isProbe)
        return fmt::format("if (kiln_s->mode & (KILN_FOLLOWS | KILN_SEARCHES)) {{ uint kiln_mode = kiln_hush(kiln_s); "
                           "bool kiln_value = {}; kiln_s->holds = kiln_unhush(kiln_s, kiln_mode) & kiln_value; }}",
                           code);
    const std::string stored = type->isRecordType() ? m_types.declare(type, "") // a 16-bit float of CUDA's
                                                    : vectorType(described.components[0].scalar, laneCount(type)).name;
    return fmt::format("if (kiln_s->tool.x == {0} && !kiln_s->mode) {{ kiln_hush(kiln_s); {1} kiln_value = {2}; "
                       "if (kiln_visit(kiln_s, kiln_unhush(kiln_s, 0))) ((global {1}*)kiln_s->shadow)[kiln_s->number] "
                       "= kiln_value; }}",
                       *mark.expression, stored, code);
}

TraceLayout withErrors(TraceLayout layout, const ProgramContext& program)
{
    const std::vector<SourceExpression>& expressions = program.options.expressions;
    std::map<std::pair<std::uint32_t, std::string>, std::uint32_t> failures;
    for (std::uint32_t site = 0; site < layout.sites.size(); ++site) {
        std::vector<std::uint32_t> found = std::exchange(layout.sites[site].watches, {});
        found.resize(expressions.size(), UINT32_MAX);
        for (std::uint32_t i = 0; i < expressions.size(); ++i) {
            const std::string error = program.marks.errorAt(site, i);
            if (expressions[i].line > 0) {
                layout.expressions[i].error = layout.expressions[i].error.empty() ? error : layout.expressions[i].error;
                continue;
            }
            if (found[i] == UINT32_MAX) {
                const auto [known, isNew] = failures.try_emplace({i, error}, layout.watches.size());
                if (isNew)
                    layout.watches.push_back(
                        {.name = expressions[i].text, .error = error.empty() ? "It has no value here." : error});
                found[i] = known->second;
            }
            layout.sites[site].watches.push_back(found[i]);
        }
    }
    for (PlacedExpression& placed : layout.expressions) {
        if (placed.line > 0)
            placed.error.clear();
    }
    return layout;
}

} // namespace kiln::instrument

#include "core/model/text.h"
#include "core/translator/function_writer.h"
#include "core/translator/literals.h"

namespace kiln::cuda {
namespace {

/// Whether a call can be evaluated at compile time without losing a side effect.
bool takesOnlyConstants(const Expr* value, const ASTContext& context)
{
    const auto* call = dyn_cast<CallExpr>(value->IgnoreParenImpCasts());
    const auto isConstant = [&](const Expr* argument) {
        return !hasEffects(argument) && literalFor(argument, context);
    };
    return call && std::ranges::all_of(argumentsOf(call), isConstant);
}

} // namespace

Code FunctionWriter::addVariable(const VarDecl* variable)
{
    const std::string wanted = !variable->getIdentifier() ? "unnamed"
                             : variable->isImplicit()
                                 ? "kiln" + nameOf(variable).substr(nameOf(variable).starts_with("__") ? 1 : 0)
                                 : nameOf(variable);
    // Locals may share a name, since their scopes are the source's.
    const bool isUnique = isa<ParmVarDecl>(variable) || variable->isImplicit() || !variable->getIdentifier();
    Code code{isUnique ? m_outerNames.claim(wanted, &m_innerNames) : m_outerNames.unused(wanted), Binding::Postfix,
              slotsFor(variable, variable->getType())};
    m_innerNames.add(code.text);
    m_variables[variable] = variable->getType()->isReferenceType() ? pointee(code) : code;
    return code;
}

std::string FunctionWriter::declaration(const VarDecl* variable)
{
    QualType type = variable->getType();
    const Code own = addVariable(variable);
    const Expr* given = variable->getInit();
    const auto* construction = given ? dyn_cast<CXXConstructExpr>(bare(given)) : nullptr;
    std::string value;
    if (given && !type->isReferenceType() && constructionIn(given)) {
        Qualifiers dropped;
        type = const_cast<ASTContext&>(m_context).getUnqualifiedArrayType(type.getCanonicalType(), dropped);
    } else if (given
               && !(construction && construction->getNumArgs() == 0 && !construction->requiresZeroInitialization())) {
        // A constexpr function may do what no device function can, such as call itself.
        const bool isComputed = (variable->isConstexpr() || takesOnlyConstants(given, m_context)) && isNumber(type)
                             && isa<CallExpr>(given->IgnoreParenImpCasts()) && literalFor(given, m_context);
        const Code code = isComputed              ? constantIn(given)
                        : type->isReferenceType() ? bound(given, type)
                                                  : initialiser(given);
        if (code.form == Code::Form::Copy && type->isReferenceType())
            unsupported(variable, "A reference to what may lie in one kind of memory or another");
        flow(code, own, variable);
        value = " = " + code.asArgument();
    }
    return declare(type, own.slots, own.text, variable) + alignmentAttribute(variable) + value;
}

void FunctionWriter::localDeclaration(const Decl* declared)
{
    const auto* variable = dyn_cast<VarDecl>(declared);
    if (variable && variable->isInvalidDecl())
        refuseAt(variable, "{} depends on a declaration that has an error.", nameOf(variable));
    if (!variable || storageOf(variable) != Storage::Function)
        return;
    line(variable, declaration(variable) + ";");
    if (const Expr* given = variable->getInit();
        given && !variable->getType()->isReferenceType() && constructionIn(given))
        initialise(m_variables.at(variable), variable->getType(), given, variable);
    if (const auto* whole = dyn_cast<DecompositionDecl>(variable)) {
        for (const BindingDecl* binding : whole->bindings()) {
            if (binding->getHoldingVar())
                localDeclaration(binding->getHoldingVar());
        }
    }
}

Code FunctionWriter::nameUsed(const ValueDecl* named, const Expr* use)
{
    if (const auto known = m_variables.find(named); known != m_variables.end())
        return known->second;
    if (isa<FunctionDecl>(named))
        return {.text = "1", .slots = {fixedCell(m_program.spaceFor(named))}, .address = "1"};
    if (const auto* binding = dyn_cast<BindingDecl>(named); binding && binding->getBinding())
        return expression(binding->getBinding());
    if (const auto* enumerator = dyn_cast<EnumConstantDecl>(named)) {
        m_program.unit().requireSound(cast<EnumDecl>(enumerator->getDeclContext()));
        return literalOf(
            APValue(m_context.MakeIntValue(enumerator->getInitVal().extOrTrunc(64).getZExtValue(), use->getType())));
    }
    const auto* variable = dyn_cast<VarDecl>(named);
    if (!variable)
        unsupported(use, "A pointer to a member");
    if (const std::string query = annotationOf(variable); !query.empty()) {
        note({.usesRows = query.starts_with("get_local")});
        return {.text = fmt::format("({0}){{{1}(0), {1}(1), {1}(2)}}", m_types.nameOf(variable->getType(), use), query),
                .form = Code::Form::Temporary};
    }
    m_program.unit().requireSound(variable);
    if (const VarDecl* defining = nullptr; variable->getAnyInitializer(defining))
        variable = defining;
    else if (variable->getDefinition())
        variable = variable->getDefinition();
    const QualType type = variable->getType();
    if (const APValue* value =
            type.isConstQualified() && isNumber(type) && variable->getInit() ? variable->evaluateValue() : nullptr) {
        m_types.nameOf(type, use); // throws if the device lacks the type
        return literalOf(*value);
    }
    return variableUsed(variable, use);
}

Code FunctionWriter::variableUsed(const VarDecl* variable, Where use)
{
    const Storage storage = storageOf(variable);
    // A lambda may use a constant of the function around it without capturing it.
    if (storage == Storage::Program
        || (storage == Storage::Function && variable->getType().isConstQualified() && variable->getInit())) {
        if (m_types.holdsPointer(variable->getType()))
            unsupported(variable, "A pointer outside a function");
        return {m_program.constantFor(variable), Binding::Postfix, {fixedCell(Space::Constant)}};
    }
    if (!m_root->m_variables.contains(variable)) {
        std::string unused;
        m_root->capture(variable, use);
        m_root->declareCapture(variable, unused);
    }
    return m_root->m_variables.at(variable);
}

Code FunctionWriter::temporary(QualType type, Slots slots, Where use)
{
    slots.front() = fixedCell(Space::Private);
    Code held{m_outerNames.claim(fmt::format("kiln_temporary_{}", ++m_root->m_labels)), Binding::Postfix,
              std::move(slots)};
    Qualifiers dropped;
    type = const_cast<ASTContext&>(m_context).getUnqualifiedArrayType(type.getCanonicalType(), dropped);
    m_temporaries += fmt::format(" {};", declare(type, held.slots, held.text, use));
    return held;
}

Code FunctionWriter::temporaryFor(const Code& value, QualType type, Where use, std::string& before)
{
    Code held = temporary(type, value.slots, use);
    before += fmt::format("{} = {}, ", held.text, value.asArgument());
    return held;
}

Code FunctionWriter::located(const Code& code, const Expr* source)
{
    if (code.hasAddress())
        return code;
    if (code.form == Code::Form::Copy && !source->getType().isConstQualified() && m_isSettled)
        unsupported(source, "A reference to the result of this operator");
    ++m_copies;
    std::string before;
    const Code held = temporaryFor(code, source->getType(), source, before);
    return after(before, held, true);
}

Code FunctionWriter::place(const Expr* expression)
{
    const Code code = located(this->expression(expression), expression);
    return code.form == Code::Form::Indirect ? pointee(addressOf(code)) : code;
}

} // namespace kiln::cuda

#include "core/model/text.h"
#include "core/translator/function_writer.h"
#include "core/translator/literals.h"

#include <clang/Basic/Builtins.h>

namespace kiln::cuda {

Code FunctionWriter::bound(const Expr* value, QualType type)
{
    if (!type->isReferenceType())
        return value->isGLValue() ? copyOf(value) : expression(value);
    const Code code = expression(value);
    Code pointer = addressOf(located(code, value));
    pointer.form = code.hasAddress() ? Code::Form::Plain : code.form; // It then points to a variable of this function.
    return pointer;
}

std::vector<Code> FunctionWriter::argumentsFor(const Expr* call, const FunctionDecl* function, std::string& before)
{
    const std::vector<const Expr*> arguments = argumentsOf(call);
    const auto* operation = dyn_cast<CXXOperatorCallExpr>(call);
    std::vector<Code> values;
    const QualType object = isa<CXXConstructExpr>(call) ? QualType() : objectTypeOf(function, m_types);
    if (!object.isNull()) {
        const Expr* given = arguments.front();
        const bool isArrow = given->getType()->isPointerType();
        values.push_back(object->isPointerType()
                             ? (isArrow ? expression(given) : addressOf(located(expression(given), given)))
                         : isArrow ? pointee(expression(given))
                                   : copyOf(given));
    }
    if (arguments.size() != values.size() + function->getNumParams())
        unsupported(call, "A function with variable arguments");
    for (const ParmVarDecl* parameter : function->parameters()) {
        const Expr* argument = arguments[values.size()];
        Code value = bound(argument, parameter->getType());
        // The right side goes first, as with the built-in operator.
        if (operation && operation->isAssignmentOp() && !values.empty() && hasEffects(argument))
            value = temporaryFor(value, parameter->getType(), call, before);
        values.push_back(std::move(value));
    }
    return values;
}

/// `counted` stands in place of what the function does.
Code FunctionWriter::helper(const Expr* call, const FunctionDecl* function, const std::vector<Code>& values,
                            const Traits* counted)
{
    const FunctionDecl* definition = function->getDefinition();
    if (!definition) {
        m_program.unit().requireSound(function);
        refuseAt(call, "{} has no definition in this program's sources.", nameOf(function));
    }
    if (isHostFunction(definition) && !definition->isImplicit() && !definition->isDefaulted())
        throw Refusal(call, nameOf(function) + " is a host function.", true);
    Slots targets;
    std::vector<std::string> texts;
    const QualType object = objectTypeOf(definition, m_types);
    for (const Code& value : values) {
        const QualType type = object.isNull() ? definition->getParamDecl(texts.size())->getType()
                            : texts.empty()   ? object
                                              : definition->getParamDecl(texts.size() - 1)->getType();
        const Code parameter{.slots = slotsFor(call, type)};
        flow(value, parameter, call);
        targets.insert(targets.end(), parameter.slots.begin() + 1, parameter.slots.end());
        texts.push_back(value.asArgument());
    }
    Specialisation wanted{definition, spacesOf(targets)};
    if (isInLibrary(definition)
        && std::ranges::any_of(wanted.given, [](Space space) { return space > Space::Private; }))
        wanted.site = m_program.unit().outline().isUsers(call->getBeginLoc()) ? call->getBeginLoc() : m_function.site;
    const Specialisation* callee = &m_program.specialise(wanted, call);
    wanted.usesSubGroups = m_function.usesSubGroups && callee->traits.hasShuffle;
    if (wanted.usesSubGroups)
        callee = &m_program.specialise(wanted, call);
    note(counted ? *counted : callee->traits);

    const auto fixed = [](const Spaces& spaces) {
        Slots slots;
        std::ranges::transform(spaces, std::back_inserter(slots), fixedCell);
        return slots;
    };
    unify(fixed(callee->learnt), targets, call);
    Code code{.slots = fixed(callee->result), .form = callee->returnsCopy ? Code::Form::Copy : Code::Form::Plain};
    code.slots.insert(code.slots.begin(), fixedCell(Space::Private));
    if (mustInline(*callee)) {
        code.text = inlineCall(call, *callee, texts);
    } else {
        for (const VarDecl* variable : callee->captures)
            texts.push_back(captureArguments(variable, call));
        m_root->m_function.callees.push_back(callee);
        code.text = fmt::format("{}({})", callee->name, fmt::join(texts, ", "));
    }
    return definition->getReturnType()->isReferenceType() && !callee->returnsCopy ? pointee(code) : code;
}

Code FunctionWriter::compilersBuiltin(const CallExpr* call, const FunctionDecl* function)
{
    switch (function->getBuiltinID()) {
    case Builtin::BImove:
    case Builtin::BImove_if_noexcept:
    case Builtin::BIforward:
    case Builtin::BIas_const:
    case Builtin::BI__builtin_expect:
    case Builtin::BI__builtin_launder: return expression(call->getArg(0));
    case Builtin::BIaddressof:
    case Builtin::BI__addressof:
    case Builtin::BI__builtin_addressof: return addressOf(place(call->getArg(0)));
    case Builtin::BI__builtin_is_constant_evaluated: return {"0"};
    case Builtin::BI__builtin_assume:
    case Builtin::BI__builtin_unreachable: return {"((void)0)"};
    default: break;
    }
    if (std::ranges::any_of(call->arguments(), hasEffects) || !literalFor(call, m_context))
        unsupported(call, nameOf(function));
    return constantIn(call);
}

Code FunctionWriter::call(const CallExpr* call)
{
    const FunctionDecl* function = call->getDirectCallee();
    std::string before;
    // An object that only names a static method is evaluated all the same.
    if (!function || (isa<MemberExpr>(call->getCallee()->IgnoreParenImpCasts()) && !isa<CXXMemberCallExpr>(call))) {
        const Code pointer = expression(call->getCallee());
        before = hasEffects(call->getCallee()) ? effectOf(pointer) + ", " : "";
        if (pointer.slots.size() < 2)
            unsupported(call, "This kind of call");
        function = dyn_cast_or_null<FunctionDecl>(m_program.targetOf(pointer.target()));
        if (!function && pointer.target() != Space::Unknown)
            unsupported(call, "A call through a pointer whose function is not known while compiling");
        if (!function) { // until a later pass
            Code draft{"?"};
            draft.slots.resize(1 + m_types.targetCount(call->getType()), fixedCell(Space::Unknown));
            return draft;
        }
    }
    if (isKernel(function))
        unsupported(call, "A launch from a kernel");
    if (const std::string form = annotationOf(function); !form.empty())
        return after(before, builtin(call, function, form), call->isGLValue());
    if (function->getBuiltinID() != 0 && (!function->getDefinition() || function->isInStdNamespace()))
        return compilersBuiltin(call, function);
    if (const auto* method = dyn_cast<CXXMethodDecl>(function);
        method && method->isTrivial() && method->getOverloadedOperator() == OO_Equal
        && !argumentsOf(call).front()->getType()->isPointerType()) {
        m_types.nameOf(call->getType(), call);
        return assignment(argumentsOf(call).at(0), argumentsOf(call).at(1), nullptr);
    }
    std::vector<Code> values = argumentsFor(call, function, before);
    if (m_flow && !before.empty()) // The call may be written out before its statement.
        line(call, std::exchange(before, {}) + "(void)0;");
    return after(before, helper(call, function, values), call->isGLValue());
}

} // namespace kiln::cuda

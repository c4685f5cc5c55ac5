#include "core/translator/function_writer.h"
#include "core/translator/literals.h"

namespace kiln::cuda {

/// `use` is null where the target keeps its type.
Code FunctionWriter::pointerCast(const Code& pointer, QualType to, bool isWritten, const Expr* use)
{
    Code code = pointingLike({pointer.text, pointer.binding}, pointer);
    if (const std::size_t count = 1 + m_types.targetCount(to); count != code.slots.size()) {
        code.slots.resize(2);
        code.slots.resize(count, fixedCell(Space::Global));
    }
    if (!isWritten || pointer.text == "0")
        return code;
    const QualType target = to->getPointeeType();
    // OpenCL's vectors may alias anything, as characters may.
    if (use && !isInToolkit(m_function.function) && !target->isIncompleteType() && !isHandle(to)
        && m_context.getTypeSize(target) > 8 && !isNativeVector(target))
        m_types.notePun();
    return pointingLike(
        prefixed(castTo(to.getUnqualifiedType(), code.slots, use ? Where(use) : Where(m_function.function)), code),
        code);
}

Cell* FunctionWriter::originOf(const Stmt* integer, int depth) const
{
    if (const auto known = m_addresses.find(integer); known != m_addresses.end())
        return known->second;
    const auto* name = dyn_cast<DeclRefExpr>(integer);
    if (const auto* variable = name ? dyn_cast<VarDecl>(name->getDecl()) : nullptr)
        return variable->getInit() && depth < 4 ? originOf(variable->getInit(), depth + 1) : nullptr;
    for (const Stmt* part : partsOf(integer)) {
        if (Cell* origin = originOf(part, depth))
            return origin;
    }
    return nullptr;
}

Code FunctionWriter::baseCast(const CastExpr* cast)
{
    const Expr* operand = cast->getSubExpr();
    const bool isPointer = cast->getType()->isPointerType();
    const QualType to = isPointer ? cast->getType() : m_context.getPointerType(cast->getType());
    Code object = isPointer ? pointee(expression(operand)) : expression(operand);
    const auto reinterpret = [&] {
        object = pointee(pointerCast(addressOf(located(object, operand)), to, true, nullptr));
    };
    const bool isDown = cast->getCastKind() == CK_BaseToDerived;
    const QualType derived = isDown ? cast->getType() : operand->getType();
    const CXXRecordDecl* record = (isPointer ? derived->getPointeeType() : derived)->getAsCXXRecordDecl();
    for (const CXXBaseSpecifier* step : cast->path()) {
        const CXXRecordDecl* base = step->getType()->getAsCXXRecordDecl();
        m_types.nameOf(m_context.getRecordType(record), cast);
        if (isDown && std::ranges::find(m_types.partsOf(record), base, &Part::declaration)->offset != 0)
            unsupported(cast, "A cast from a base class that is not the first");
        if (!isDown && isEmptyClass(to->getPointeeType()))
            break;
        if (!isDown)
            object = partOf(object, record, base, cast);
        record = base;
    }
    if (isDown && m_types.targetCount(to) != object.slots.size())
        unsupported(cast, "A cast to a derived class that adds pointers");
    if (isDown || isEmptyClass(to->getPointeeType()))
        reinterpret();
    return isPointer ? addressOf(object) : object;
}

Code FunctionWriter::conversion(const CastExpr* cast)
{
    const Expr* operand = cast->getSubExpr();
    const QualType to = cast->getType(), from = operand->getType();
    const bool isExplicit = isa<ExplicitCastExpr>(cast);
    const auto converted = [&](const Code& code) {
        m_types.nameOf(to, cast);
        return isExplicit || from->isEnumeralType()
                 ? prefixed(castTo(to.getUnqualifiedType(), {fixedCell(Space::Private)}, cast), code)
                 : Code{code.text, code.binding};
    };
    switch (cast->getCastKind()) {
    case CK_LValueToRValue: {
        const Code code = expression(operand);
        if (code.hasAddress() && code.space() == Space::Local && from.isVolatileQualified()) {
            note({.readsVolatile = true});
            noteVolatileUse();
        }
        return pointingLike({code.text, code.binding}, code);
    }
    case CK_NoOp:
    case CK_UserDefinedConversion:
    case CK_ConstructorConversion: {
        Code code = expression(operand);
        if (!isExplicit
            || (cast->isGLValue() && (to.isConstQualified() || !from.isConstQualified())
                && to.isVolatileQualified() == from.isVolatileQualified()))
            return code;
        if (cast->isGLValue())
            return pointee(pointerCast(addressOf(located(code, operand)), m_context.getPointerType(to), true, nullptr));
        return to->isPointerType() ? pointerCast(code, to, true, nullptr) : isNumber(to) ? converted(code) : code;
    }
    case CK_BitCast: return pointerCast(expression(operand), to, isExplicit || !to->isVoidPointerType(), cast);
    case CK_LValueBitCast: {
        m_types.notePun();
        return pointee(
            pointerCast(addressOf(located(expression(operand), operand)), m_context.getPointerType(to), true, cast));
    }
    case CK_ArrayToPointerDecay: {
        const Code array = place(operand);
        return {array.text, array.binding, addressOf(array).slots};
    }
    case CK_FunctionToPointerDecay: return addressOf(expression(operand));
    case CK_NullToPointer: {
        Code null{"0"};
        null.slots.resize(1 + m_types.targetCount(to), fixedCell(Space::Unknown));
        return hasEffects(operand) ? after(effectOf(expression(operand)) + ", ", null) : null;
    }
    case CK_DerivedToBase:
    case CK_UncheckedDerivedToBase:
    case CK_BaseToDerived: return baseCast(cast);
    // C converts as C++ does, so an implicit conversion needs no text, except of an enum.
    case CK_IntegralCast:
    case CK_IntegralToFloating:
    case CK_FloatingCast: return converted(expression(operand));
    case CK_PointerToIntegral: {
        const Code pointer = expression(operand);
        m_addresses[cast] = pointer.slots.size() > 1 ? pointer.slots[1] : nullptr;
        return prefixed(castTo(to.getUnqualifiedType(), {fixedCell(Space::Private)}, cast), pointer);
    }
    case CK_IntegralToBoolean:
    case CK_FloatingToBoolean:
    case CK_PointerToBoolean:
    case CK_FloatingToIntegral: return narrowed(expression(operand), from, to, cast);
    case CK_ToVoid: return prefixed("(void)", expression(operand));
    case CK_IntegralToPointer: {
        Code integer = expression(operand);
        integer.slots = {fixedCell(Space::Private), originOf(operand)};
        if (!integer.slots.back())
            unsupported(cast, "A pointer made of an integer that does not come from a pointer in this function");
        return pointerCast(integer, to, true, cast);
    }
    default: unsupported(cast, fmt::format("A conversion from {} to {}", from.getAsString(), to.getAsString()));
    }
}

} // namespace kiln::cuda

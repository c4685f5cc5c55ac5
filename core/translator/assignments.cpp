#include "core/translator/function_writer.h"

namespace kiln::cuda {

Code resultAt(Code result, const Code& place, const Expr* source)
{
    result = pointingLike(std::move(result), place);
    result.form = Code::Form::Copy;
    if (!hasEffects(source)) {
        result.address = fmt::format("({}, {})", result.text, addressOf(place).text);
        result.slots = place.slots;
        result.form = Code::Form::Indirect;
    }
    return result;
}

void FunctionWriter::noteStore(const Code& target, const Expr* source)
{
    if (target.space() == Space::Constant)
        refuseAt(source,
                 "This changes a variable that has a first value outside any kernel, which OpenCL 1.2 has only as a "
                 "constant. Leave that value out, and the variable becomes a buffer.");
    if (target.space() == Space::Local && source->getType().isVolatileQualified())
        noteVolatileUse();
}

Code FunctionWriter::step(const UnaryOperator* operation)
{
    const Code operand = place(operation->getSubExpr());
    const std::string sign = operation->isIncrementOp() ? "++" : "--";
    noteStore(operand, operation->getSubExpr());
    return operation->isPostfix() ? pointingLike({operand.as(Binding::Postfix) + sign}, operand)
                                  : resultAt(prefixed(sign, operand), operand, operation->getSubExpr());
}

Code FunctionWriter::assignment(const Expr* left, const Expr* right, const CompoundAssignOperator* compound)
{
    const QualType type = left->getType();
    Code value = type->isRecordType() ? copyOf(right) : expression(right);
    const bool usedVolatile = std::exchange(m_usesVolatile, false);
    Code target = place(left);
    m_usesVolatile |= usedVolatile;
    if (target.space() == Space::Local)
        value = readInStep(value, right->getType(), left);
    noteStore(target, left);
    const Code whole = target;
    std::string before;
    if (!compound)
        flow(value, target, left);
    // C++17 evaluates the right side first, and C compilers do so only for numbers.
    if (type->isRecordType() && !isa<DeclRefExpr>(left) && hasEffects(right))
        value = temporaryFor(value, type, left, before);
    const std::string sign = compound ? compound->getOpcodeStr().str() : "=";
    std::string text = fmt::format("{} {} {}", target.text, sign, value.asArgument());
    // C would convert these results differently.
    const QualType computed = compound ? compound->getComputationResultType() : type;
    const bool narrows = type->isBooleanType() || (computed->isRealFloatingType() && !type->isRealFloatingType());
    if (compound && (narrows || mayShiftAllOut(compound))) {
        if (hasEffects(left) || hasEffects(right))
            value = temporaryFor(value, right->getType(), left, before);
        if (hasEffects(left))
            target = pointee(temporaryFor(addressOf(target), m_context.getPointerType(type), left, before));
        const Code exact =
            mayShiftAllOut(compound)
                ? shifted(compound, target, value, before)
                : Code{fmt::format("{} {} {}", target.text, sign.substr(0, sign.size() - 1), value.as(Binding::Prefix)),
                       Binding::Choice};
        text = fmt::format("{} = {}", target.text, narrows ? narrowed(exact, computed, type, left).text : exact.text);
    }
    return resultAt(after(before, {text, Binding::Assignment}), whole, left);
}

} // namespace kiln::cuda

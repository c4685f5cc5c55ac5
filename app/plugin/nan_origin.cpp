#include "app/plugin/nan_origin.h"

#include <cmath>

namespace kiln::plugin {
namespace {

enum class FloatClass { NoFloat, Finite, Infinite, Nan };

FloatClass floatClassOf(const llvm::Type& type, const oclgrind::TypedValue& value)
{
    FloatClass worst = FloatClass::Finite;
    const auto* vector = llvm::dyn_cast<llvm::FixedVectorType>(&type);
    for (unsigned lane = 0; lane < (vector ? vector->getNumElements() : 1); ++lane) {
        const double number = value.getFloat(lane);
        worst = std::max(worst, std::isnan(number)   ? FloatClass::Nan
                                : std::isinf(number) ? FloatClass::Infinite
                                                     : worst);
    }
    return worst;
}

bool isReal(const llvm::Value& value)
{
    return value.getType()->getScalarType()->isFloatTy() || value.getType()->getScalarType()->isDoubleTy();
}

bool computes(const llvm::Instruction& instruction)
{
    const auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction);
    return instruction.isBinaryOp() || llvm::isa<llvm::FPTruncInst>(instruction)
        || (call && call->getCalledFunction() && call->getCalledFunction()->isDeclaration());
}

} // namespace

void NanOrigins::note(const oclgrind::WorkItem& item, const llvm::Instruction& instruction,
                      const oclgrind::TypedValue& result)
{
    if (!isReal(instruction) || !computes(instruction))
        return;
    const FloatClass made = floatClassOf(*instruction.getType(), result);
    if (made == FloatClass::Finite)
        return;
    FloatClass given = FloatClass::NoFloat;
    for (const llvm::Use& operand : instruction.operands()) {
        if (isReal(*operand))
            given = std::max(given, floatClassOf(*operand->getType(), item.getOperand(operand.get())));
    }
    if (given == FloatClass::NoFloat || made <= given)
        return;
    for (Origin* origin : {&m_byItem[&item], &m_latest}) {
        if (given == FloatClass::Finite || !origin->isFromFinite)
            *origin = {siteOf(instruction, &item), given == FloatClass::Finite};
    }
}

Site NanOrigins::originFor(const oclgrind::WorkItem& item) const
{
    const auto own = m_byItem.find(&item);
    return (own == m_byItem.end() ? m_latest : own->second).site;
}

} // namespace kiln::plugin

#include "app/plugin/nan_origin.h"

#include <cmath>

namespace kiln::plugin {
namespace {

enum class Wildness { NoFloat, Finite, Infinite, Nan };

Wildness wildnessOf(const llvm::Type& type, const oclgrind::TypedValue& value)
{
    Wildness worst = Wildness::Finite;
    const auto* vector = llvm::dyn_cast<llvm::FixedVectorType>(&type);
    for (unsigned lane = 0; lane < (vector ? vector->getNumElements() : 1); ++lane) {
        const double number = value.getFloat(lane);
        worst = std::max(worst, std::isnan(number) ? Wildness::Nan : std::isinf(number) ? Wildness::Infinite : worst);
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
    const Wildness made = wildnessOf(*instruction.getType(), result);
    if (made == Wildness::Finite)
        return;
    Wildness given = Wildness::NoFloat;
    for (const llvm::Use& operand : instruction.operands()) {
        if (isReal(*operand))
            given = std::max(given, wildnessOf(*operand->getType(), item.getOperand(operand.get())));
    }
    if (given == Wildness::NoFloat || made <= given)
        return;
    for (Origin* origin : {&m_byItem[&item], &m_latest}) {
        if (given == Wildness::Finite || !origin->isFromFinite)
            *origin = {siteOf(instruction, &item), given == Wildness::Finite};
    }
}

Site NanOrigins::originFor(const oclgrind::WorkItem& item) const
{
    const auto own = m_byItem.find(&item);
    return (own == m_byItem.end() ? m_latest : own->second).site;
}

} // namespace kiln::plugin

#include "app/plugin/shuffles.h"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>

namespace kiln::plugin {
namespace {

constexpr int mistakenIndex = llvm::Value::UndefValueVal;

/// Puts the value of the mistaken index into a lane of the shuffle's result.
void copyLane(llvm::ShuffleVectorInst& shuffle, unsigned lane)
{
    const auto width = llvm::cast<llvm::FixedVectorType>(shuffle.getOperand(0)->getType())->getNumElements();
    llvm::IRBuilder<> builder(shuffle.getNextNode());
    builder.SetCurrentDebugLocation(shuffle.getDebugLoc());
    llvm::Value* value = builder.Insert(llvm::ExtractElementInst::Create(shuffle.getOperand(mistakenIndex / width),
                                                                         builder.getInt32(mistakenIndex % width)));
    auto* whole = llvm::cast<llvm::Instruction>(builder.CreateInsertElement(&shuffle, value, builder.getInt32(lane)));
    shuffle.replaceAllUsesWith(whole);
    whole->setOperand(0, &shuffle);
}

void mend(llvm::ShuffleVectorInst& shuffle)
{
    std::vector<int> mask = shuffle.getShuffleMask().vec();
    for (unsigned lane = 0; lane < mask.size(); ++lane) {
        if (mask[lane] == mistakenIndex)
            copyLane(shuffle, lane);
        if (mask[lane] == mistakenIndex || mask[lane] == llvm::UndefMaskElem)
            mask[lane] = 0;
    }
    shuffle.setShuffleMask(mask);
}

} // namespace

void repairShuffles(const oclgrind::Kernel& kernel)
{
    // Each kernel has a table of the values in its code, and the table may have been made before another kernel's
    // launch repaired a function that they share.
    auto& table =
        const_cast<oclgrind::InterpreterCache&>(*kernel.getProgram()->getInterpreterCache(kernel.getFunction()));
    for (llvm::Function& function : const_cast<llvm::Module&>(*kernel.getFunction()->getParent())) {
        for (llvm::Instruction& instruction : llvm::instructions(function)) {
            if (auto* shuffle = llvm::dyn_cast<llvm::ShuffleVectorInst>(&instruction))
                mend(*shuffle);
            if (!llvm::isa<llvm::ExtractElementInst, llvm::InsertElementInst>(instruction))
                continue;
            table.addValueID(&instruction);
            if (const auto* index =
                    llvm::dyn_cast<llvm::ConstantInt>(instruction.getOperand(instruction.getNumOperands() - 1)))
                table.addConstant(index);
        }
    }
}

} // namespace kiln::plugin

#include "app/plugin/inspection.h"

#include "app/plugin/value_types.h"

#include <llvm/IR/InstIterator.h>

namespace kiln::plugin {
namespace {

/// Null for a string literal and the like.
const llvm::DIGlobalVariable* declarationOf(const llvm::Value& value)
{
    llvm::SmallVector<llvm::DIGlobalVariableExpression*, 1> found;
    if (const auto* global = llvm::dyn_cast<llvm::GlobalVariable>(&value))
        global->getDebugInfo(found);
    return found.empty() || found.front()->getVariable()->getName().empty() ? nullptr : found.front()->getVariable();
}

bool isInScope(const llvm::DIScope* scope, const llvm::Instruction& at)
{
    const llvm::DILocation* location = at.getDebugLoc().get();
    for (const llvm::DIScope* open = location ? location->getScope() : nullptr; open; open = open->getScope()) {
        if (open == scope)
            return true;
    }
    return false;
}

std::vector<plugin_api::Variable> variablesAt(const llvm::Instruction& at, const oclgrind::WorkItem& item,
                                              const oclgrind::Kernel& kernel)
{
    std::vector<plugin_api::Variable> variables;
    const auto add = [&](const llvm::DIVariable& declared, const llvm::Value& storage) {
        const oclgrind::TypedValue address = item.getOperand(&storage);
        if (!address.data || !isInScope(declared.getScope(), at))
            return;
        std::erase_if(variables, [&](const plugin_api::Variable& outer) { return outer.name == declared.getName(); });
        variables.push_back({declared.getName().str(), valueTypeOf(declared.getType()),
                             spaceOf(storage.getType()->getPointerAddressSpace()), address.getPointer()});
    };
    for (const llvm::Instruction& instruction : llvm::instructions(at.getFunction())) {
        if (&instruction == &at)
            break;
        if (const auto* declare = llvm::dyn_cast<llvm::DbgDeclareInst>(&instruction); declare && declare->getAddress())
            add(*declare->getVariable(), *declare->getAddress());
    }
    for (const llvm::GlobalVariable& global : kernel.getFunction()->getParent()->globals()) {
        if (const llvm::DIGlobalVariable* declared = declarationOf(global);
            declared && declared->getScope() == at.getFunction()->getSubprogram())
            add(*declared, global);
    }
    return variables;
}

Shape rowsOf(const llvm::Type* type)
{
    Shape rows;
    while (type->isArrayTy() && (type = type->getArrayElementType())->isArrayTy())
        rows.push_back(std::max<std::uint64_t>(type->getArrayNumElements(), 1));
    return rows;
}

std::uint64_t elementBytesOf(const llvm::Type* type)
{
    while (type->isArrayTy())
        type = type->getArrayElementType();
    return std::max(oclgrind::getTypeSize(type), 1U);
}

} // namespace

// The debugger stops after an instruction, so a call can be on the stack before its function has begun.
std::vector<const llvm::Instruction*> callsOf(const oclgrind::WorkItem& item)
{
    std::vector<const llvm::Instruction*> calls{item.getCurrentInstruction()};
    for (auto stack = item.getCallStack(); !stack.empty(); stack.pop()) {
        if (stack.top() != calls.front())
            calls.push_back(stack.top());
    }
    return calls;
}

bool isPrologue(const llvm::Instruction& instruction)
{
    const auto* declare = llvm::dyn_cast<llvm::DbgDeclareInst>(&instruction);
    return declare && declare->getVariable()->isParameter();
}

std::vector<plugin_api::Frame> framesOf(const oclgrind::WorkItem& item, const oclgrind::Kernel& kernel)
{
    std::vector<plugin_api::Frame> frames;
    for (const llvm::Instruction* at : callsOf(item)) {
        const llvm::DISubprogram* function = at->getFunction()->getSubprogram();
        frames.push_back({(function ? function->getName() : at->getFunction()->getName()).str(), siteOf(*at, &item),
                          variablesAt(*at, item, kernel)});
    }
    return frames;
}

std::vector<plugin_api::Region> regionsOf(const oclgrind::Kernel& kernel, const oclgrind::WorkGroup* group,
                                          const oclgrind::Memory& global)
{
    const oclgrind::TypedValueMap values(kernel.values_begin(), kernel.values_end());
    std::vector<plugin_api::Region> regions;
    const auto add = [&](const llvm::Value& value, const std::string& name) {
        const llvm::Type* type = value.getType();
        const auto given = values.find(&value);
        if (given == values.end() || !type->isPointerTy() || !type->getPointerElementType()->isSized())
            return;
        plugin_api::Region region{name, spaceOf(type->getPointerAddressSpace())};
        region.elementBytes = elementBytesOf(type->getPointerElementType());
        region.rows = rowsOf(type->getPointerElementType());
        if (region.space == AddressSpace::Local && group) {
            region.address = group->getLocalMemoryAddress(&value);
            region.bytes = given->second.size;
        } else if (region.space == AddressSpace::Global || region.space == AddressSpace::Constant) {
            region.address = given->second.getPointer();
            if (global.isAddressValid(region.address))
                region.bytes = global.getBuffer(region.address)->size - global.extractOffset(region.address);
        }
        if (region.bytes > 0)
            regions.push_back(std::move(region));
    };
    for (const llvm::Argument& argument : kernel.getFunction()->args())
        add(argument, kernel.getArgumentName(argument.getArgNo()).str());
    for (const llvm::GlobalVariable& variable : kernel.getFunction()->getParent()->globals()) {
        if (const llvm::DIGlobalVariable* declared = declarationOf(variable))
            add(variable, declared->getName().str());
    }
    return regions;
}

std::vector<plugin_api::Region> privateRegionsOf(const oclgrind::WorkItem& item)
{
    std::vector<plugin_api::Region> regions;
    for (const llvm::Instruction* at : callsOf(item)) {
        for (const llvm::Instruction& instruction : at->getFunction()->getEntryBlock()) {
            const auto* slot = llvm::dyn_cast<llvm::AllocaInst>(&instruction);
            if (const oclgrind::TypedValue address = slot ? item.getOperand(slot) : oclgrind::TypedValue();
                address.data)
                regions.push_back({slot->getName().split('.').first.str(), AddressSpace::Private, address.getPointer(),
                                   oclgrind::getTypeSize(slot->getAllocatedType()),
                                   elementBytesOf(slot->getAllocatedType()), rowsOf(slot->getAllocatedType())});
        }
    }
    return regions;
}

std::vector<plugin_api::Variable> memoriesOf(const oclgrind::Kernel& kernel,
                                             const std::vector<plugin_api::Region>& regions)
{
    std::map<std::string, const llvm::DIType*> declared;
    for (const llvm::GlobalVariable& global : kernel.getFunction()->getParent()->globals()) {
        const llvm::DIGlobalVariable* variable = declarationOf(global);
        if (variable
            && (variable->getScope() == kernel.getFunction()->getSubprogram()
                || !declared.contains(variable->getName().str())))
            declared[variable->getName().str()] = variable->getType();
    }
    for (const llvm::Instruction& instruction : kernel.getFunction()->getEntryBlock()) {
        if (isPrologue(instruction)) {
            const llvm::DILocalVariable* parameter = llvm::cast<llvm::DbgDeclareInst>(instruction).getVariable();
            declared[parameter->getName().str()] = parameter->getType();
        }
    }
    std::vector<plugin_api::Variable> memories;
    for (const plugin_api::Region& region : regions) {
        plugin_api::ValueType type = valueTypeOf(declared[region.name]);
        if (type.form == plugin_api::ValueType::Form::Pointer && type.parts.front().size > 0) {
            type.form = plugin_api::ValueType::Form::Array;
            type.length = region.bytes / type.parts.front().size;
            type.size = type.length * type.parts.front().size;
        }
        memories.push_back({region.name, std::move(type), region.space, region.address});
    }
    return memories;
}

} // namespace kiln::plugin

#pragma once

// Oclgrind's headers have no include guards, so each is included here alone.

#include "core/engine/simulation/plugin_api.h"

#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>
#include <oclgrind/Context.h>
#include <oclgrind/Kernel.h>
#include <oclgrind/KernelInvocation.h>
#include <oclgrind/Memory.h>
#include <oclgrind/Plugin.h>
#include <oclgrind/Program.h>
#include <oclgrind/WorkGroup.h>
#include <oclgrind/WorkItem.h>

namespace kiln::plugin {

inline Shape shapeOf(const oclgrind::Size3& size)
{
    return {size.x, size.y, size.z};
}

inline AddressSpace spaceOf(unsigned number)
{
    switch (number) {
    case oclgrind::AddrSpacePrivate: return AddressSpace::Private;
    case oclgrind::AddrSpaceLocal: return AddressSpace::Local;
    case oclgrind::AddrSpaceConstant: return AddressSpace::Constant;
    default: return AddressSpace::Global;
    }
}

/// `item` may be null.
inline Site siteOf(const llvm::Instruction& instruction, const oclgrind::WorkItem* item)
{
    Site site{.item = item ? shapeOf(item->getGlobalID()) : Shape()};
    if (const llvm::DILocation* location = instruction.getDebugLoc().get()) {
        site.file = location->getFilename().str();
        site.line = static_cast<int>(location->getLine());
        site.column = static_cast<int>(location->getColumn());
    }
    return site;
}

} // namespace kiln::plugin

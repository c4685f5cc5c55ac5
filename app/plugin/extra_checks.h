#pragma once

#include "app/plugin/oclgrind.h"

// Faults that Oclgrind overlooks. They go into its log, worded as its own are.

namespace kiln::plugin {

/// See PluginApi::fences. `access` is "read" or "write".
void checkFences(const oclgrind::Context& context, std::span<const plugin_api::Span> fences,
                 const oclgrind::Memory& memory, plugin_api::Span accessed, const char* access);

/// Oclgrind takes a pixel past a row's end for one in the next row.
void checkImageAccess(const oclgrind::Context& context, const oclgrind::Kernel& kernel, const oclgrind::WorkItem& item,
                      const llvm::Instruction& instruction);

/// Oclgrind takes a barrier in a function for the same one, wherever that was called from.
class BarrierPaths
{
public:
    void arrive(const oclgrind::Context& context, const oclgrind::WorkItem& item);
    void release() { m_first.clear(); }

private:
    std::vector<const llvm::Instruction*> m_first; ///< the calls of the first to come
};

} // namespace kiln::plugin

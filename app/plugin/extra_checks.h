#pragma once

#include "app/plugin/oclgrind.h"

// These checks find faults that Oclgrind overlooks. They write to Oclgrind's log, in the format of its own reports.

namespace kiln::plugin {

/// See PluginApi::fences. `access` is "read" or "write".
void checkFences(const oclgrind::Context& context, std::span<const plugin_api::Span> fences,
                 const oclgrind::Memory& memory, plugin_api::Span accessed, const char* access);

/// Reports a pixel past the end of a row, which Oclgrind treats as a pixel of the next row.
void checkImageAccess(const oclgrind::Context& context, const oclgrind::Kernel& kernel, const oclgrind::WorkItem& item,
                      const llvm::Instruction& instruction);

/// Tells barriers apart by their call stacks, since Oclgrind ignores where a barrier's function was called from.
class BarrierPaths
{
public:
    void arrive(const oclgrind::Context& context, const oclgrind::WorkItem& item);
    void release() { m_first.clear(); }

private:
    std::vector<const llvm::Instruction*> m_first; ///< the call stack of the first work-item to arrive
};

} // namespace kiln::plugin

#pragma once

#include "app/plugin/oclgrind.h"

// Reads a stopped work-item's state. Oclgrind's own `print` knows one variable for each name, whatever the scope, and
// crashes on one whose function has returned.

namespace kiln::plugin {

/// Returns the current instruction of each function on the call stack, innermost first.
std::vector<const llvm::Instruction*> callsOf(const oclgrind::WorkItem& item);

bool isPrologue(const llvm::Instruction& instruction);
std::vector<plugin_api::Frame> framesOf(const oclgrind::WorkItem& item, const oclgrind::Kernel& kernel);

/// Returns all regions except the private ones, which need a work-item and come from privateRegionsOf().
std::vector<plugin_api::Region> regionsOf(const oclgrind::Kernel& kernel, const oclgrind::WorkGroup* group,
                                          const oclgrind::Memory& global);
std::vector<plugin_api::Region> privateRegionsOf(const oclgrind::WorkItem& item);
/// The regions as arrays of the source's types.
std::vector<plugin_api::Variable> memoriesOf(const oclgrind::Kernel& kernel,
                                             const std::vector<plugin_api::Region>& regions);

} // namespace kiln::plugin

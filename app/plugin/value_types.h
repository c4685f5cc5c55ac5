#pragma once

#include "app/plugin/oclgrind.h"

namespace kiln::plugin {

/// Follows pointers only `depth` times, since a struct may point to its own kind.
plugin_api::ValueType valueTypeOf(const llvm::DIType* type, int depth = 2);

/// Whether the struct has padding that Oclgrind would check in a copy. Oclgrind skips only the gaps between fields.
bool hasHiddenPadding(const llvm::Type& type);

} // namespace kiln::plugin

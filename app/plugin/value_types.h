#pragma once

#include "app/plugin/oclgrind.h"

namespace kiln::plugin {

/// Follows pointers only `depth` times, since a struct may point to its own kind.
plugin_api::ValueType valueTypeOf(const llvm::DIType* type, int depth = 2);

} // namespace kiln::plugin

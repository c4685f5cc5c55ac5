#pragma once

#include "app/plugin/oclgrind.h"

namespace kiln::plugin {

/// Follows pointers only `depth` times, since a struct may point to its own kind.
plugin_api::ValueType valueTypeOf(const llvm::DIType* type, int depth = 2);

/// Whether Oclgrind's check of a copied struct, which skips only the gaps between fields, would come upon padding.
bool hasHiddenPadding(const llvm::Type& type);

} // namespace kiln::plugin

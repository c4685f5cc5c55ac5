#pragma once

#include "core/language/cuda/syntax.h"

namespace kiln::cuda {

/// Why some threads of a block may miss a barrier that others reach.
enum class Divergence : std::uint8_t {
    None,
    ByBranch, ///< the barrier is in a branch or a loop that threads take differently
    ByExit, ///< it follows a return or an assert that only some threads may take
};

/// Follows calls too. Where it cannot tell, it assumes that threads diverge.
Divergence divergenceOf(const Node& kernelBody);

} // namespace kiln::cuda

#pragma once

#include "core/translator/syntax.h"

namespace kiln::cuda {

/// Why some threads of a block may miss a barrier that others reach.
enum class Divergence : std::uint8_t {
    None,
    ByBranch, ///< the barrier is in a branch or a loop that threads take differently
    ByExit, ///< it follows a return or an assert that only some threads may take
};

struct KernelDivergence
{
    Divergence ofBarriers = Divergence::None;
    /// A warp function is in a branch, follows a return, or is in a loop that threads take differently. Even a branch
    /// that the whole block takes counts, since PoCL miscompiles some barriers there.
    bool maySkipWarpFunction = false;
};

/// Follows calls too. Where it cannot tell, it assumes that threads diverge.
KernelDivergence divergenceOf(const FunctionDecl* kernel);

} // namespace kiln::cuda

#pragma once

#include "core/language/cuda/syntax.h"

#include <set>

namespace kiln::cuda {

/// The return statements of a kernel that some threads of a block may take while others do not. In doubt, a return is
/// among them.
std::set<const Node*> divergentReturns(const Node& body);

} // namespace kiln::cuda

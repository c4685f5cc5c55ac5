#pragma once

#include "core/model/expression.h"
#include "core/model/workspace.h"

namespace kiln {

/// Evaluates the params, which may use each other in any order.
Scope resolveParams(const std::vector<Param>& params);

/// Replaces each ${NAME} with the param's value.
std::string substitute(std::string_view text, const Scope& scope);

/// Gives an existing param another value. A text param stays text.
void setParam(Workspace& workspace, std::string_view name, std::string value);

} // namespace kiln

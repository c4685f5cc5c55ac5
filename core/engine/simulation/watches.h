#pragma once

#include "core/engine/simulation/value_reader.h"

namespace kiln {

/// Evaluates a watch: a variable with any of `[index]`, `.field`, `->field` and a leading `*`, or a workspace
/// expression over such values.
DebugValue evaluateWatch(const std::string& text, std::span<const plugin_api::Variable> variables,
                         const ValueReader& reader);

} // namespace kiln

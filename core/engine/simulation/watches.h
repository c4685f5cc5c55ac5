#pragma once

#include "core/engine/simulation/value_reader.h"

namespace kiln {

/// A variable with any of `[index]`, `.field`, `->field` and a leading `*`, or a workspace's expression over such
/// numbers.
DebugValue evaluateWatch(const std::string& text, std::span<const plugin_api::Variable> variables,
                         const ValueReader& reader);

} // namespace kiln

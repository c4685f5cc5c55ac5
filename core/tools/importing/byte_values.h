#pragma once

#include "core/model/signature.h"
#include "core/model/workspace.h"

namespace kiln {

/// The value that a workspace writes for an element's bytes. Absent if none gives back every bit outside the padding,
/// as for a NaN with a payload.
std::optional<Value> exactValue(const Type& type, const std::byte* bytes);

/// The argument that passes these bytes by value. The parameter's type may be unknown.
Value valueArgument(const Parameter& parameter, const Bytes& bytes);

/// A __local argument: in elements where the parameter's type allows.
Value localArgument(const Parameter& parameter, std::uint64_t bytes);

Value samplerArgument(const Sampler& sampler);

Value objectValue(std::initializer_list<std::pair<const char*, std::string>> fields);

} // namespace kiln

#pragma once

#include "core/model/plan.h"
#include "core/model/signature.h"
#include "core/model/workspace.h"

namespace kiln {

/// The numbers that a value gives an element of this type. A single formula stands for every number inside.
std::vector<Slot> planElement(const Value& value, const Type& type, const Scope& scope);

/// The type with just the members of its unions that the value gives as its components.
Type narrowedTo(const Value& value, const Type& type);

/// A built-in type, or one that a program declares.
Type resolveType(const std::string& name, const std::vector<ProgramInfo>& programs);

/// Refuses a type that Kiln cannot look into, and says what to do in its place.
void requireTransparent(const Type& type);

} // namespace kiln

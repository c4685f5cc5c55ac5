#pragma once

#include "core/model/workspace.h"

#include <span>

// A value seen through its type, as a tree: a struct's or union's members, an array's items, a vector's lanes. The tree
// is the same however the value is written: as fields, as a list, or as one formula for all.

namespace kiln {

/// The positions of the parts that lead from a whole to one inside it.
using PartPath = std::vector<std::size_t>;

struct Part
{
    std::string name; ///< "pos", "[3]", "x"; empty for an anonymous member
    std::size_t offset = 0;
    const Type* type = nullptr; ///< lives as long as the whole's
};

std::size_t partCount(const Type& type); ///< 0 for a scalar
Part partOf(const Type& type, std::size_t index);

/// Null if the whole, which may itself be null, gives the part nothing.
const Value* partValue(const Value* whole, const Type& type, std::size_t index);
/// The member of a union that a value gives.
std::size_t chosenMember(const Value* value, const Type& type);

/// Replaces one part, and spells out no more of the whole than that takes. A union on the way changes to that member.
void setPart(Value& whole, const Type& type, std::span<const std::size_t> path, Value part);

/// The value for a type that may have changed: what still applies stays, and new parts are 0.
Value fitted(const Value& value, const Type& type);

/// The part that an error's place, such as "pos.x" or "items[3]", lies in.
PartPath pathOfPlace(const Type& type, std::string_view place);

} // namespace kiln

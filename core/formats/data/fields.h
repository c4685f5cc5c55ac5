#pragma once

#include "core/formats/data/mapping.h"

namespace kiln {

/// Pairs the fields of the file's records with the type's, by name. Fields that the type lacks are left out.
std::vector<Move> matchFields(const Contents& records, const Type& type);

} // namespace kiln

#pragma once

#include "core/language/cursor.h"
#include "core/model/features.h"

namespace kiln::clang {

/// The feature that a built-in function or constant belongs to. `result` tells the overloads of an atomic apart.
std::optional<Feature> featureOfBuiltin(std::string_view name, CXType result = {});

/// The features that a declaration or a cast needs in order to name this type.
std::vector<Feature> featuresOfType(CXType type);

/// Whether the type is `half` or a vector of it.
bool isHalf(CXType type);

} // namespace kiln::clang

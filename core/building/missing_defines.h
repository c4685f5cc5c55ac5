#pragma once

#include "core/model/diagnostic.h"

#include <vector>

// Many kernels count on their host program to define a name with -D.

namespace kiln {

/// The name in capitals that an error says is unknown, or an empty string.
std::string missingDefineIn(const Diagnostic& diagnostic);

/// If the first error is about such a name, keeps one error for each of them, with advice. The other errors go, since
/// most follow from those.
void askForDefinesOnce(std::vector<Diagnostic>& diagnostics);

} // namespace kiln

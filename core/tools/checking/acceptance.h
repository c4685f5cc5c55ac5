#pragma once

#include "core/building/report.h"

namespace kiln {

/// The comment that accepts findings of a kind on its line: "// kiln-accept: race".
std::string acceptingComment(FindingKind kind);

/// Whether a comment on one of the finding's lines, in the report's sources, accepts its kind.
bool isAccepted(const Finding& finding, const Report& report);

} // namespace kiln

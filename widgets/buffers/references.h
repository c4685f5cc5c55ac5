#pragma once

#include "core/model/queries.h"

#include <QString>

// What a buffer of a run can be compared with.

namespace kiln {

struct Workspace;

/// The previous run is listed even while there is none, so that it can be chosen before an edit.
std::vector<Reference> referencesFor(const RunResult& result, const BufferLayout& layout);
/// Finds this run's version of a reference that was chosen in an earlier run. An Error says why there is none.
Reference resolveReference(const RunResult& result, const BufferResult& buffer, const Reference& chosen);

QString menuTitleOf(const RunResult& result, const Reference& reference); ///< "Previous Run"
QString phraseOf(const Reference& reference); ///< "the previous run"

/// `workspace` is the one that was run.
Tolerance toleranceFor(const Workspace& workspace, const Reference& reference);

} // namespace kiln

#pragma once

#include "core/session/exporting/export.h"

namespace kiln {

/// Writes the workspace with all that it reads. `report` is of the job's inspection, which need not have succeeded.
Exchanged writeBundle(const ExportRequest& request, const Job& job, const Report& report, const Control& control);

} // namespace kiln

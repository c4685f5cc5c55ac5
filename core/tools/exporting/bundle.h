#pragma once

#include "core/tools/exporting/export.h"

namespace kiln {

/// Writes the workspace with the files that it uses. It need not run, as long as those are known.
ExchangeResult writeBundle(const ExportRequest& request, NewFiles& files, Pipeline& pipeline, Job job,
                           const Target* target, const Control& control);

} // namespace kiln

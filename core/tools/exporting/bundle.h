#pragma once

#include "core/tools/exporting/export.h"

namespace kiln {

/// Writes the workspace with the files that it uses. The workspace need not be able to run, if those files are known.
ExchangeResult writeBundle(const ExportRequest& request, NewFiles& files, Pipeline& pipeline, Job job,
                           const Target* target, const Control& control);

} // namespace kiln

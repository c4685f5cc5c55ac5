#pragma once

#include "core/planning/planner.h"
#include "core/tools/exporting/export.h"

namespace kiln {

/// Writes a C++ or Python program that does what `run` does. `report` comes from preparing the run on a device.
ExchangeResult writeHostProgram(const ExportRequest& request, NewFiles& files, const FileContext& context,
                                const Report& report, PreparedRun& run, const Control& control);

} // namespace kiln

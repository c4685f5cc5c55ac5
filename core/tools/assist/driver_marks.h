#pragma once

#include "core/building/report.h"
#include "core/model/code.h"
#include "core/sources/job.h"

namespace kiln {

/// What the driver said of a file that is open in `job`, placed in its text as written. Nothing if the report did not
/// get as far as building it.
std::optional<std::vector<CodeMark>> driverMarks(const Report& report, const Job& job, const std::string& file);

} // namespace kiln

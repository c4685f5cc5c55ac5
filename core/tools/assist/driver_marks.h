#pragma once

#include "core/building/report.h"
#include "core/model/code.h"
#include "core/sources/job.h"

namespace kiln {

/// Returns the driver's messages about a file that is open in `job`, positioned in the text as the user wrote it.
/// Returns nothing if the report did not get as far as building the file.
std::optional<std::vector<CodeMark>> driverMarks(const Report& report, const Job& job, const std::string& file);

} // namespace kiln

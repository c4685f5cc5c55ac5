#pragma once

#include "core/building/report.h"
#include "core/model/debugging.h"

namespace kiln::cli {

/// Reads a flag's [FILE:]LINE, and refuses a line that does not exist. A bare line is in the launch's own source.
Breakpoint lineNamed(std::string_view flag, const std::string& text, const Report& report, const LaunchPlan& launch);

} // namespace kiln::cli

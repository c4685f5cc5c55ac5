#pragma once

#include "app/cli/answer.h"
#include "app/cli/json_parts.h"
#include "app/cli/options.h"

namespace kiln::cli {

/// Adds findings, counts, differences or stops, as the command has them. They are there after a failure too.
void putFaults(Json& object, Options::Command command, const Answer& answer);

} // namespace kiln::cli

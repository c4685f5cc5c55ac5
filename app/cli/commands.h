#pragma once

#include "app/cli/answer.h"
#include "app/cli/options.h"

namespace kiln::cli {

/// Carries out a command. `answer` keeps what was found out before an Error.
void execute(const Options& options, Answer& answer);

} // namespace kiln::cli

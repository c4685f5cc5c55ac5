#pragma once

#include "app/cli/answer.h"
#include "app/cli/options.h"

namespace kiln::cli {

// Ctrl+C stops these, and what they have found until then is still printed and exported.
void tuneCommand(const Options& options, const Job& job, const Target& target, Control control, Answer& answer);
void sweepCommand(const Options& options, const Job& job, const Target& target, Control control, Answer& answer);

} // namespace kiln::cli

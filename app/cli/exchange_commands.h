#pragma once

#include "app/cli/answer.h"
#include "app/cli/options.h"

namespace kiln::cli {

void importDocument(const Options& options, Answer& answer);
void exportDocument(const Options& options, Answer& answer);

} // namespace kiln::cli

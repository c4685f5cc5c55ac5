#pragma once

#include "app/cli/printing.h"

namespace kiln::cli {

/// For a narrow miss, prints the distribution of the errors and the tolerance that would pass.
void printToleranceHelp(const CheckResult& check);
Json checkJson(const CheckResult& check);

} // namespace kiln::cli

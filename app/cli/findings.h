#pragma once

#include "app/cli/printing.h"

namespace kiln::cli {

/// Prints them as a compiler would, so that editors can jump to them.
void printFindings(const std::vector<Finding>& findings);
Json findingsJson(const std::vector<Finding>& findings);
/// An integer stays exact.
Json numberJson(const Number& number);
/// The fields are null without a step instance.
Json instanceJson(const std::optional<StepInstance>& instance);

} // namespace kiln::cli

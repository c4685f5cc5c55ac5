#pragma once

#include "app/cli/answer.h"
#include "app/cli/options.h"

#include <nlohmann/json.hpp>

namespace kiln::cli {

/// Adds findings, counts, differences or stops, as the command has them. They are there after a failure too.
void putFaults(nlohmann::ordered_json& object, Options::Command command, const Answer& answer);

} // namespace kiln::cli

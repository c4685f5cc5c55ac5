#pragma once

#include "core/model/workspace.h"

// What several commands make of their flags' texts.

namespace kiln::cli {

/// Splits at the first =. `form` is for the message, as in "NAME=VALUE".
std::pair<std::string, std::string> splitSetting(std::string_view flag, const std::string& text, std::string_view form);

/// The number of the launch that --step names by its id, kernel or place; of the first one if `name` is empty.
std::uint32_t launchNamed(const std::string& name, const Workspace& workspace);

} // namespace kiln::cli

#pragma once

#include "core/model/workspace.h"

#include <filesystem>

namespace kiln {

/// Checks the keys and the kinds of values; what the values mean is checked when a run is planned.
Workspace parseWorkspace(std::string_view text);
std::string printWorkspace(const Workspace& workspace);

Workspace loadWorkspace(const std::filesystem::path& path);
void saveWorkspace(const std::filesystem::path& path, const Workspace& workspace);

} // namespace kiln

#pragma once

#include <filesystem>
#include <optional>

namespace kiln {

/// The folder of the headers that PyOpenCL adds to every build, if it is installed. No Python is run to find it.
std::optional<std::filesystem::path> findPyOpenClHeaders();

} // namespace kiln

#pragma once

#include <string_view>

namespace kiln {

bool isSpirv(std::string_view file);

/// Throws if the file is not a complete SPIR-V module for OpenCL, with a message that can follow the file's name. The
/// meaning of its instructions is left to the driver.
void checkSpirv(std::string_view file);

} // namespace kiln

#pragma once

#include <string_view>

namespace kiln {

bool isSpirv(std::string_view file);

/// Refuses a file that is not a whole SPIR-V module for OpenCL, in words that follow the file's name. What its
/// instructions mean is left to the driver.
void checkSpirv(std::string_view file);

} // namespace kiln

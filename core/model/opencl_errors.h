#pragma once

#include <string>

namespace kiln {

/// "CL_OUT_OF_RESOURCES", or "error -9999".
std::string openClErrorName(int code);
/// A sentence on what the code means; empty for an unknown one.
std::string_view openClErrorMeaning(int code);

} // namespace kiln

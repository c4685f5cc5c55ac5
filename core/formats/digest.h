#pragma once

#include <string>

namespace kiln {

/// The SHA-256 of a text, in hexadecimal.
std::string digestOf(std::string_view text);

} // namespace kiln

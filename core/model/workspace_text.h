#pragma once

#include "core/model/workspace.h"

// The parts of a workspace as one line each, for lists and for the window's fields.

namespace kiln {

std::string joinFormulas(const std::vector<Formula>& formulas); ///< "W, H"
/// Splits at the commas outside brackets of any kind: "round_up(W, 16), H" has two.
std::vector<Formula> splitFormulas(std::string_view text);

std::string describe(const Value& value); ///< "1, 2, 3" for a vector, "{id: 7, pos: (1, 2)}" for a struct
std::string describe(const Init& init); ///< "random 0 to 1"
std::string describe(const BufferSpec& buffer); ///< "float[H, W], zeros", "image RGBA float[H, W], a.png"

/// Reads what describe() writes: a formula, a list if the text has commas, or fields in braces.
Value parseValue(std::string_view text);

} // namespace kiln

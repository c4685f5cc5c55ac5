#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace kiln {

/// The subset of Python's literals that a .npy header uses.
struct PythonLiteral
{
    enum class Kind : std::uint8_t { Word, Text, Tuple, List, Dict }; ///< a word is a number, True or False

    Kind kind = Kind::Word;
    std::string text;
    std::vector<PythonLiteral> items; ///< a dict's keys and values alternate
};

/// The literal that the text starts with.
PythonLiteral parsePythonLiteral(std::string_view text);

[[noreturn]] void refuseDamagedHeader();

} // namespace kiln

#pragma once

#include "core/model/types.h"

#include <array>
#include <span>

// Fast paths for the lines that most tables consist of. Other lines go to the general parser, which reports errors.

namespace kiln {

/// What one pass over a line's characters shows. That pass is much faster than splitting the line into cells.
struct LineSummary
{
    std::size_t separators = 0;
    bool hasPoint = false;
    /// The line ends in a digit, has only separators and the characters of short numbers, and no decimal comma. A short
    /// number has too few digits to be an integer that a float rounds. The characters may still be in a wrong order.
    bool isPlain = false;
};

class LineSummariser
{
public:
    explicit LineSummariser(char separator);

    LineSummary operator()(std::string_view line) const;

private:
    std::array<std::uint32_t, 256> m_classes{}; ///< by character
};

/// Fills `out` as storeCell() would, if the line has exactly that many short numbers and they fit the scalar.
bool readPlainLine(std::string_view line, char separator, Scalar scalar, std::span<std::byte> out);

} // namespace kiln

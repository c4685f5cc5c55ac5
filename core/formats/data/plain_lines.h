#pragma once

#include "core/model/types.h"

#include <array>
#include <span>

// Shortcuts for the lines that most tables consist of. Any other line takes the general way, which has the messages.

namespace kiln {

/// What one look at a line's characters tells, which takes a fraction of the time that splitting it does.
struct LineSummary
{
    std::size_t separators = 0;
    bool hasPoint = false;
    /// It ends in a digit, has only separators and the characters of short numbers, and no decimal comma. Short numbers
    /// have too few digits for a whole one that a float rounds. Their characters may still be in a wrong order.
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

/// Fills `out` if the line is just so many short numbers that fit the scalar, with the bytes that storeCell() gives.
bool readPlainLine(std::string_view line, char separator, Scalar scalar, std::span<std::byte> out);

} // namespace kiln

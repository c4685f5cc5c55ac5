#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace kiln {

struct DiffLine
{
    enum class Kind : std::uint8_t { Same, Removed, Added };

    Kind kind = Kind::Same;
    std::size_t number = 0; ///< from 1: in the old text if it was removed, else in the new one
    std::string_view text; ///< with its line end, if it has one
};

/// Every line of both texts, in order, with as few changed as can be; removed lines come before the added ones beside
/// them. Past about 1,400 replaced lines, more may count as changed than need be.
std::vector<DiffLine> diffLines(std::string_view before, std::string_view after);

} // namespace kiln

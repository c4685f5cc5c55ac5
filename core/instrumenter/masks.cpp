#include "core/instrumenter/function_writer.h"

namespace kiln::instrument {

std::string eitherMask(const std::string& first, const std::string& second)
{
    return first.empty() || first == second ? second : second.empty() ? first : fmt::format("({} | {})", first, second);
}

std::string maskOrZero(const std::string& mask)
{
    return mask.empty() ? "0u" : mask;
}

std::string spreadMask(const std::string& mask, unsigned from, unsigned to, bool needsAll)
{
    if (mask.empty() || (from == 1 && to == 1))
        return mask;
    return fmt::format("(({} & {}u) {} ? {}u : 0u)", mask, lowBits(from),
                       needsAll ? fmt::format("== {}u", lowBits(from)) : "!= 0", lowBits(to));
}

std::string pickLanes(const std::string& mask, const std::vector<unsigned>& lanes)
{
    if (mask.empty() || lanes.empty())
        return mask;
    std::string picked;
    for (std::size_t i = 0; i < lanes.size(); ++i)
        picked = eitherMask(picked, fmt::format("({} >> {} & 1) << {}", mask, lanes[i], i));
    return "(" + picked + ")";
}

std::string placeLanes(const std::string& mask, const std::vector<unsigned>& lanes)
{
    if (mask.empty() || lanes.empty())
        return mask;
    std::string placed;
    for (std::size_t i = 0; i < lanes.size(); ++i)
        placed = eitherMask(placed, fmt::format("({} >> {} & 1) << {}", mask, i, lanes[i]));
    return "(" + placed + ")";
}

} // namespace kiln::instrument

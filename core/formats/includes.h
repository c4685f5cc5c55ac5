#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace kiln {

struct Include
{
    std::string name;
    bool isQuoted = false;

    bool operator==(const Include&) const = default;
};

/// The headers that a source names, in every #if branch and comment.
///
/// This only decides which files travel to the driver, where too many do no harm. libclang cannot: the driver may take
/// another branch, and must still build when libclang fails. An include made by a macro is found by libclang alone.
std::vector<Include> possibleIncludes(std::string_view source);

} // namespace kiln

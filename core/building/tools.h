#pragma once

#include <stop_token>
#include <string>
#include <vector>

namespace kiln {

/// A program that Kiln looks for on the PATH only when it needs it.
struct Tool
{
    std::string name;
    std::string package; ///< Debian's, for the advice when it is missing
    std::string complaint; ///< follows its name when it fails, before its own words
    int version = 0; ///< that is preferred
};

/// Of the one that runTool() would run; 0 if its name has none.
int versionOf(const Tool& tool);

/// What a tool prints about a file with the given content, whose path follows `arguments`. Of several versions, such as
/// llvm-dis-15 and llvm-dis-16, the newest runs, since it reads the older ones' files too.
std::string runTool(const Tool& tool, const std::vector<std::string>& arguments, std::string_view content,
                    const std::stop_token& stop);

} // namespace kiln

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
    int oldest = 10, newest = 40; ///< the versions that will do; one with no version in its name is the last resort
};

/// The version of the program that runTool() would run, or 0 if its name has none. An Error if it is missing.
int versionOf(const Tool& tool);

/// What a tool prints about a file with the given content, whose path follows `arguments`. Of several versions, which
/// Debian names llvm-dis-N, the newest runs, since it reads the older ones' files too.
std::string runTool(const Tool& tool, const std::vector<std::string>& arguments, std::string_view content,
                    const std::stop_token& stop);

} // namespace kiln

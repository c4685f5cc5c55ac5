#include "core/building/binary_variables.h"

#include "core/building/listings.h"
#include "core/model/text.h"

namespace kiln {

std::vector<std::string> writtenVariablesOf(std::string_view binary, const std::stop_token& stop)
{
    const std::vector<std::string> lines = split(intermediateCodeOf(binary, stop).code.text, '\n');
    const auto has = [](std::string_view line, std::string_view text) { return line.find(text) != std::string::npos; };
    std::vector<std::string> names;
    for (const std::string& line : lines) {
        // A __local variable has no initial value, and the driver's own variables begin with an underscore.
        if (!line.starts_with('@') || line.starts_with("@_") || line.starts_with("@llvm.") || !has(line, " global ")
            || has(line, " constant ") || has(line, " undef") || has(line, " poison") || has(line, " external "))
            continue;
        const std::string symbol = line.substr(0, line.find(' '));
        const auto mayWrite = [&](const std::string& use) {
            return (has(use, symbol + ",") || has(use, symbol + ")")) && !has(use, "= load ");
        };
        if (std::ranges::any_of(lines, mayWrite))
            names.push_back(symbol.substr(1));
    }
    return names;
}

} // namespace kiln

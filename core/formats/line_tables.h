#pragma once

#include <string>
#include <string_view>
#include <vector>

// Takes the debug information out of a compiler's text, and keeps from it which source line each instruction is of.

namespace kiln {

struct TracedCode
{
    struct Origin
    {
        std::size_t file = 0; ///< in `files`
        int line = 0; ///< 0 for text that is no instruction, or is of no line
    };

    std::string text;
    std::vector<std::string> files; ///< as the compiler names them
    std::vector<Origin> origins; ///< one for each line of `text`
};

/// Assembly with .file and .loc directives, such as PTX.
TracedCode traceAssembly(std::string_view text);
TracedCode traceLlvm(std::string_view text);
/// What `objdump -d -l` prints. The heading and the start-up code that every shared object has are left out.
TracedCode traceDisassembly(std::string_view text);

} // namespace kiln

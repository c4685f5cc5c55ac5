#pragma once

#include <string>
#include <vector>

namespace kiln {

/// One compiler option, with its value even if that was a separate word.
struct BuildOption
{
    enum class Kind {
        Include,
        Define,
        Undefine,
        Driver, ///< known to name no file and to load no code
        Forbidden,
    };

    Kind kind = Kind::Forbidden;
    std::string text; ///< of -I, -D and -U, the value alone

    bool operator==(const BuildOption&) const = default;
};

/// Splits options at spaces, except between double quotes. Three quotes stand for one.
std::vector<std::string> optionWords(const std::string& options);

/// Classifies options by a list of allowed ones. A workspace may come from anyone, and most drivers pass their options
/// to clang, which has hundreds of options that write files or load plugins.
std::vector<BuildOption> classifyOptions(const std::vector<std::string>& words);

/// The text that gives these options again.
std::string printOptions(const std::vector<BuildOption>& options);

} // namespace kiln

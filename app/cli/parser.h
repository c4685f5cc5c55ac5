#pragma once

#include "app/cli/flags.h"

namespace kiln::cli {

struct CommandEntry
{
    std::string name, summary;
    Flags& flags;
};

struct Choice
{
    std::optional<std::size_t> command;
    std::string help; ///< or the version, if that was asked for in place of a command
    bool isJson = false;
};

/// Sets the variables of the chosen command's flags. A bad flag is an Error.
Choice parseArguments(int argc, char** argv, const std::vector<CommandEntry>& commands);

} // namespace kiln::cli

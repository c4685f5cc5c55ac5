#pragma once

#include "core/formats/outputs/outputs.h"

#include <algorithm>
#include <deque>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <variant>

namespace kiln::cli {

/// What a flag's file holds, where the command writes it.
struct OutputRule
{
    OutputKind kind = OutputKind::Report;
    void (*checkName)(const std::filesystem::path&) = nullptr;
    bool followsEquals = false; ///< the flag takes NAME=FILE
};

struct FlagRules
{
    bool isRequired = false;
    std::string needs{}; ///< the name of an earlier flag
    std::vector<std::string> excludes{}; ///< the names of earlier flags
    std::variant<std::monostate, std::pair<int, int>, std::pair<double, double>> range{};
    std::span<const std::string_view> choices{};
    std::string ifEmpty{}; ///< the message that refuses an empty value
    std::function<std::string()> check{}; ///< says what is wrong with the variable's new value, if anything
    bool isInput = false; ///< it names a file that no output may replace
    std::optional<OutputRule> output{};
};

/// Describes a flag, so that only the parser needs CLI11, which is slow to compile.
struct Flag : FlagRules
{
    /// A bool takes no value. A vector's flag may be repeated, with one value each time.
    using Variable = std::variant<bool*, std::string*, std::vector<std::string>*, double*, std::uint32_t*,
                                  std::uint64_t*, std::optional<double>*, std::optional<std::uint64_t>*>;

    std::string name; ///< "--trace", "-o,--output", or "FILE" for a positional one
    std::string valueName;
    Variable variable;
    std::string help;
    bool isGiven = false; ///< set by the parser, for a flag that takes a value
};

/// A command's flags, in the order of its --help.
struct Flags
{
    void add(const char* name, bool& variable, const char* help, const FlagRules& rules = {})
    {
        add(name, "", variable, help, rules);
    }

    template<typename Value>
    const Flag& add(const char* name, const char* valueName, Value& variable, const char* help,
                    const FlagRules& rules = {})
    {
        return list.emplace_back(Flag{rules, name, valueName, &variable, help});
    }

    std::deque<Flag> list;
    std::vector<std::string>* rest = nullptr; ///< gets the words after --, as they are
    std::vector<std::function<void()>> checks; ///< They run once all flags are parsed, and throw an Error.
};

/// The enumerator whose name a flag with these `choices` was given.
template<typename Enum>
Enum chosen(std::span<const std::string_view> choices, std::string_view name)
{
    return static_cast<Enum>(std::ranges::find(choices, name) - choices.begin());
}

} // namespace kiln::cli

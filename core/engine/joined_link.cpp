#include "core/engine/joined_link.h"

#include "core/model/text.h"

#include <map>

namespace kiln {
namespace {

/// The macros of a unit's defines and of the files that no other unit reads, each with its definitions.
std::map<std::string, std::string> ownMacros(const BuildUnit& unit, const BuildUnits& units)
{
    std::string text = unit.source.prelude;
    for (const SourceFile& file : unit.source.files) {
        const auto reads = [&](const BuildUnit& one) { return one.source.file(file.path) != nullptr; };
        if (std::ranges::count_if(units, reads) == 1)
            text += "\n" + file.text;
    }
    std::map<std::string, std::string> macros;
    for (const std::string& line : split(text, '\n')) {
        constexpr std::string_view keyword = "define";
        const std::string_view directive = trimmed(line).starts_with('#') ? trimmed(trimmed(line).substr(1)) : "";
        if (!directive.starts_with(keyword))
            continue;
        const std::string_view definition = trimmed(directive.substr(keyword.size()));
        macros[std::string(definition.substr(0, definition.find_first_of(" \t(\\")))] += definition;
    }
    return macros;
}

/// A header that two units share is read only once if it has an include guard, so it must read the same for both.
void requireJoinable(const BuildUnit& unit, const BuildUnit& other, const BuildUnits& units)
{
    if (unit.form != BuildUnit::Form::Source)
        refuse("{} is not given as source", inQuotes(unit.name));
    if (unit.source.options != other.source.options)
        refuse("{} and {} have different options", inQuotes(unit.name), inQuotes(other.name));
    auto theirs = ownMacros(other, units);
    for (const auto& [name, definition] : ownMacros(unit, units)) {
        for (const SourceFile& file : unit.source.files) {
            if (theirs[name] != definition && other.source.file(file.path) && file.text.find(name) != std::string::npos)
                refuse("{} uses {}, which {} and {} define differently", file.path, name, inQuotes(unit.name),
                       inQuotes(other.name));
        }
    }
}

/// Each unit's defines come just before its sources, and its macros end with them.
ProgramSource joinedApart(const BuildUnits& units)
{
    ProgramSource joined = joinedSource(units);
    joined.prelude.clear();
    joined.sources.clear();
    joined.options = units.front().source.options;
    const std::string folder = joined.includeFolders.emplace_back("/kiln/joined");
    const auto addSource = [&](std::string text) {
        joined.sources.push_back(fmt::format("{}/{}.h", folder, joined.sources.size()));
        joined.files.push_back({joined.sources.back(), std::move(text)});
    };
    for (const BuildUnit& unit : units) {
        addSource(unit.source.prelude);
        std::ranges::copy(unit.source.sources, std::back_inserter(joined.sources));
        std::string undefs;
        for (const auto& macro : ownMacros(unit, units))
            undefs += fmt::format("#undef {}\n", macro.first);
        addSource(std::move(undefs));
    }
    return joined;
}

} // namespace

Compilation buildJoined(const cl::Context& context, const BuildUnits& units)
{
    const Outcome obstacle = attempt([&] {
        for (const BuildUnit& unit : units) {
            for (const BuildUnit& other : units)
                requireJoinable(unit, other, units);
        }
    });
    Compilation result = obstacle.ok() ? compile(context, {{.source = joinedApart(units)}}) : Compilation();
    result.logs.resize(units.size() + 1);
    if (!result.program)
        result.logs.back() = fmt::format(
            "error: This driver cannot link, so Kiln builds {} as one source, which fails{}. Change that, or use "
            "another device.",
            fmt::join(namesOf(units), " and "),
            obstacle.ok() ? " with the errors shown" : " since " + obstacle.message);
    return result;
}

} // namespace kiln

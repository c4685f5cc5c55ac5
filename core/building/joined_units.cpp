#include "core/building/joined_units.h"

#include "core/model/source_lines.h"
#include "core/model/text.h"

#include <utility>

namespace kiln {
namespace {

/// The bodies of the macros that a unit's prelude and sources define, by name. Its headers are left out.
std::map<std::string, std::string> ownMacrosOf(const ProgramSource& program)
{
    std::map<std::string, std::string> macros;
    const auto collect = [&](const SourceLine& line) {
        if (line.directive() == "define" && line.tokens.size() > 2)
            macros[std::string(line.tokens[2])] += fmt::format("{};", fmt::join(line.tokens.subspan(3), " "));
    };
    forEachSourceLine(program.prelude, collect);
    for (const std::string& path : program.sources)
        forEachSourceLine(program.file(path)->text, collect);
    return macros;
}

/// An include guard lets only the first unit read a shared header, so the second must not need to read it differently.
void requireSameHeaders(const BuildUnit& first, const BuildUnit& second)
{
    std::map<std::string, std::string> names;
    std::ranges::set_symmetric_difference(ownMacrosOf(first.source), ownMacrosOf(second.source),
                                          std::inserter(names, names.end()));
    for (const SourceFile& header : first.source.files) {
        if (names.empty() || !second.source.file(header.path) || contains(first.source.sources, header.path))
            continue;
        forEachSourceLine(header.text, [&](const SourceLine& line) {
            for (const std::string_view token : line.tokens) {
                if (names.contains(std::string(token)))
                    refuse("Check and the debugger compile linked programs as one, but {} and {} differ in the macro "
                           "{}, which "
                           "their header {} uses. Give both the same definition.",
                           inQuotes(first.name), inQuotes(second.name), token, header.path);
            }
        });
    }
}

} // namespace

BuildUnit asOneUnit(const BuildUnits& units)
{
    BuildUnits apart = units;
    for (std::size_t i = 1; i < units.size(); ++i) {
        std::string defines;
        for (std::size_t earlier = 0; earlier < i; ++earlier)
            requireSameHeaders(units[earlier], units[i]);
        for (const auto& macro : ownMacrosOf(units[i - 1].source))
            defines += fmt::format("#undef {}\n", macro.first);
        ProgramSource& source = apart[i].source;
        const std::string path = fmt::format("{}.kiln-defines-{}.h", source.sources.front(), i);
        source.files.push_back({path, defines + std::exchange(source.prelude, {})});
        source.sources.insert(source.sources.begin(), path);
    }
    return {units.front().name, BuildUnit::Form::Source, joinedSource(apart)};
}

} // namespace kiln

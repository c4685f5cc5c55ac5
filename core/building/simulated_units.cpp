#include "core/building/simulated_units.h"

#include "core/building/driver_macros.h"
#include "core/building/source_reader.h"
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

BuildUnits withDevicesMacros(BuildUnits units)
{
    for (BuildUnit& unit : units)
        unit.source.prelude.insert(0, unit.source.driverMacros);
    return units;
}

void requireSameSignatures(const BuildUnits& units, const DeviceInfo& own, const Target& other, const Control& control)
{
    SourceReader reader;
    for (const BuildUnit& unit : units) {
        ProgramSource there = unit.source;
        there.driverMacros = driverMacrosFor(there, other, MacroWorker::Shared, control);
        const auto planned = reader.read(unit.name, unit.source, own.dialect, control.stop).reading.kernels;
        for (const KernelInfo& kernel :
             reader.read(unit.name, there, other.device.dialect, control.stop).reading.kernels) {
            const KernelInfo* twin = findNamed(planned, kernel.name);
            const auto isAlike = [](const Parameter& a, const Parameter& b) {
                return a.kind == b.kind && a.type == b.type;
            };
            if (twin && !std::ranges::equal(kernel.parameters, twin->parameters, isAlike))
                refuse(
                    "{0} cannot build the #if branches that {1} takes, and in its own the kernel {2} has parameters of "
                    "other types. Choose {0} as the device, or make the types the same in both.",
                    other.device.name, own.name, inQuotes(kernel.name));
        }
    }
}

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

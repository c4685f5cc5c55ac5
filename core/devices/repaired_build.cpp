#include "core/devices/repaired_build.h"

#include "core/model/text.h"

#include <set>

namespace kiln {
namespace {

/// Null if the source has no such place.
std::string* textFor(const Insertion& insertion, ProgramSource& source)
{
    const auto file = std::ranges::find(source.files, insertion.file, &SourceFile::path);
    std::string* text = insertion.file == preludeName ? &source.prelude
                      : file != source.files.end()    ? &file->text
                                                      : nullptr;
    return text && insertion.offset <= text->size() ? text : nullptr;
}

/// Returns the first repair that is impossible, or null once all are made.
const Repair* applyRepairs(const std::vector<Repair>& repairs, ProgramSource& source)
{
    // The last place comes first, so that the other offsets stay valid. Uses of one macro ask for the same text.
    std::set<std::tuple<std::size_t, std::string*, std::string>, std::greater<>> pending;
    for (const Repair& repair : repairs) {
        const auto hasPlace = [&](const Insertion& insertion) { return textFor(insertion, source) != nullptr; };
        if (repair.insertions.empty() || !std::ranges::all_of(repair.insertions, hasPlace))
            return &repair;
        for (const Insertion& insertion : repair.insertions)
            pending.emplace(insertion.offset, textFor(insertion, source), insertion.text);
    }
    for (const auto& [offset, text, addition] : pending)
        text->insert(offset, addition);
    source.options.emplace_back("-w"); // or -Werror could refuse the additions
    return nullptr;
}

DriverBuild refusedBuild(DriverBuild build, std::size_t unit, const Diagnostic& refusal)
{
    build.succeeded = false;
    build.logs.at(unit) +=
        fmt::format("\n{}:{}:{}: error: {}\n", refusal.file, refusal.line, refusal.column, refusal.message);
    return build;
}

bool unitHasRepairs(const BuildUnit& unit)
{
    return !unit.repairs.list.empty();
}

} // namespace

bool hasRepairs(const BuildUnits& units)
{
    return std::ranges::any_of(units, unitHasRepairs);
}

DriverBuild buildRepaired(const BuildUnits& units, const std::function<DriverBuild(const BuildUnits&)>& build)
{
    DriverBuild plain = build(units);
    if (!plain.succeeded || !hasRepairs(units))
        return plain;
    BuildUnits repaired = units;
    for (std::size_t i = 0; i < units.size(); ++i) {
        if (const Repair* impossible = applyRepairs(units[i].repairs.list, repaired[i].source))
            return refusedBuild(std::move(plain), i, impossible->refusal);
    }
    DriverBuild result = build(repaired);
    if (result.succeeded) {
        result.logs = std::move(plain.logs);
        return result;
    }
    // The driver's log is about text that the user has never seen, so it cannot tell which repair failed.
    for (std::size_t i = 0; i < units.size(); ++i) {
        for (const Repair& repair : units[i].repairs.list)
            plain = refusedBuild(std::move(plain), i, repair.refusal);
    }
    return plain;
}

} // namespace kiln

#include "core/model/program.h"

#include "core/model/text.h"

namespace kiln {

std::string withheldError(std::size_t index)
{
    return "Kiln left out this header (number " + std::to_string(index) + "), since its #include seemed inactive";
}

ProgramSource joinedSource(const BuildUnits& units)
{
    const auto addNew = [](std::vector<std::string>& all, const std::vector<std::string>& more) {
        for (const std::string& item : more) {
            if (!contains(all, item))
                all.push_back(item);
        }
    };
    ProgramSource joined;
    for (const BuildUnit& unit : units) {
        joined.driverMacros += unit.source.driverMacros;
        joined.prelude += unit.source.prelude;
        std::ranges::copy(unit.source.sources, std::back_inserter(joined.sources));
        addNew(joined.includeFolders, unit.source.includeFolders);
        addNew(joined.options, unit.source.options);
        addNew(joined.withheld, unit.source.withheld);
        joined.passedFolders.insert(unit.source.passedFolders.begin(), unit.source.passedFolders.end());
        for (const SourceFile& file : unit.source.files) {
            if (!joined.file(file.path))
                joined.files.push_back(file);
        }
    }
    return joined;
}

} // namespace kiln

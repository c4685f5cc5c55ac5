#include "core/model/program.h"

#include "core/model/text.h"

namespace kiln {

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
        for (const SourceFile& file : unit.source.files) {
            if (!joined.file(file.path))
                joined.files.push_back(file);
        }
    }
    return joined;
}

} // namespace kiln

#pragma once

#include "core/model/program.h"
#include "core/sources/job.h"

#include <set>

namespace kiln {

/// Chooses the headers to send to a driver: those that the program uses, and no others. Kiln scans the directives
/// first, and libclang and the driver add any headers that the scan missed. Those additions are remembered, since
/// otherwise every build would fail once before it succeeded.
class HeaderChoice
{
public:
    /// The unit's source comes from gatherProgram().
    void apply(BuildUnit& unit, const FileContext& files);
    /// Adds the headers that libclang has found to the unit, and removes none.
    void addKnown(BuildUnit& unit, const FileContext& files);

    /// Records libclang's reading of a unit that apply() made, and the driver's log if the driver has built it. Returns
    /// whether apply() would now choose different headers.
    bool learn(const BuildUnit& unit, const SourceReading& reading, std::string_view log);

private:
    struct Findings
    {
        std::vector<std::string> read; ///< found by libclang, as when a macro names the header
        std::set<std::string> demanded; ///< needed by a driver that took a seemingly inactive branch
    };

    Findings& findingsOf(const BuildUnit& unit);

    std::map<std::string, Findings> m_findings; ///< by the program's name and last source
};

} // namespace kiln

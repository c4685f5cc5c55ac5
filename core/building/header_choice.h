#pragma once

#include "core/model/program.h"
#include "core/sources/job.h"

#include <set>

namespace kiln {

/// Chooses the headers that go to a driver: those that the program uses, and no others. Kiln's own reading of the
/// directives comes first, and libclang and the driver add what it missed. Their findings are remembered, or each build
/// would begin with one that fails.
class HeaderChoice
{
public:
    /// The unit's source comes from gatherProgram().
    void apply(BuildUnit& unit, const FileContext& files);
    /// Only adds what libclang has found, and drops nothing.
    void addKnown(BuildUnit& unit, const FileContext& files);

    /// Takes libclang's reading of a unit that apply() made, and the driver's log if it has built it. Tells whether
    /// apply() would now choose otherwise.
    bool learn(const BuildUnit& unit, const SourceReading& reading, std::string_view log);

private:
    struct Findings
    {
        std::vector<std::string> read; ///< by libclang, as when a macro names them
        std::set<std::string> demanded; ///< by a driver, which took a branch that had seemed inactive
    };

    Findings& findingsOf(const BuildUnit& unit);

    std::map<std::string, Findings> m_findings; ///< by the program's name and last source
};

} // namespace kiln

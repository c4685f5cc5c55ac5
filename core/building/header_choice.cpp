#include "core/building/header_choice.h"

#include "core/model/cuda.h"
#include "core/model/paths.h"
#include "core/model/text.h"
#include "core/sources/sources.h"
#include "core/sources/used_headers.h"

namespace kiln {

HeaderChoice::Findings& HeaderChoice::findingsOf(const BuildUnit& unit)
{
    return m_findings[unit.name + "\n" + unit.source.sources.back()];
}

void HeaderChoice::addKnown(BuildUnit& unit, const FileContext& files)
{
    std::vector<std::string>& read = findingsOf(unit).read;
    std::erase_if(read, [](const std::string& path) { return !std::filesystem::exists(path); });
    addHeaders(unit.source, read, files);
}

void HeaderChoice::apply(BuildUnit& unit, const FileContext& files)
{
    addKnown(unit, files);
    const Findings& findings = findingsOf(unit);
    std::vector<std::string> needed = findings.read;
    std::ranges::copy(findings.demanded, std::back_inserter(needed));
    dropUnusedHeaders(unit.source, needed);
}

bool HeaderChoice::learn(const BuildUnit& unit, const SourceReading& reading, std::string_view log)
{
    const ProgramSource& program = unit.source;
    if (program.sources.empty() || translationIn(program))
        return false;
    Findings& findings = findingsOf(unit);
    std::set<std::string> included;
    bool hasChanged = false;
    for (const std::string& header : reading.headers) {
        const std::string& path = *included.insert(withoutDots(header)).first;
        if (!program.file(path) && !contains(findings.read, header)) {
            findings.read.push_back(header);
            hasChanged = true;
        }
    }
    // A reading with errors may have stopped short of a header that is still in use.
    if (!included.empty() && !reading.hasErrors)
        hasChanged |=
            std::erase_if(findings.read, [&](auto& path) { return !included.contains(withoutDots(path)); }) > 0;
    for (std::size_t i = 0; i < program.withheld.size(); ++i) {
        if (log.find(withheldError(i)) != std::string_view::npos)
            hasChanged |= findings.demanded.insert(program.withheld[i]).second;
    }
    return hasChanged;
}

} // namespace kiln

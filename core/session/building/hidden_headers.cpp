#include "core/session/building/hidden_headers.h"

#include "core/model/text.h"
#include "core/session/sources.h"

namespace kiln {

void HiddenHeaders::addKnown(ProgramSource& program, const FileContext& files)
{
    std::vector<std::string>& known = m_paths[program.sources.back()];
    std::erase_if(known, [](const std::string& path) { return !std::filesystem::exists(path); });
    addHeaders(program, known, files);
}

bool HiddenHeaders::learn(const ProgramSource& program, const std::vector<std::string>& included,
                          const FileContext& files)
{
    if (std::ranges::all_of(included, [&](const std::string& path) { return program.file(path) != nullptr; }))
        return false;
    ProgramSource completed = program;
    addHeaders(completed, included, files);
    std::vector<std::string>& known = m_paths[program.sources.back()];
    const std::size_t before = known.size();
    for (const SourceFile& file : completed.files) {
        if (!program.file(file.path) && !contains(known, file.path) && std::filesystem::exists(file.path))
            known.push_back(file.path);
    }
    return known.size() > before;
}

} // namespace kiln

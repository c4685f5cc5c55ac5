#include "core/formats/outputs/outputs.h"

#include "core/formats/files.h"
#include "core/formats/outputs/saved_files.h"
#include "core/model/error.h"
#include "core/model/paths.h"

namespace kiln {
namespace {

namespace fs = std::filesystem;

bool holdsEarlierResult(const fs::path& path, OutputKind kind)
{
    switch (kind) {
    case OutputKind::Data: return isSavedData(realPath(path));
    case OutputKind::Binary: return isSavedBinary(realPath(path));
    case OutputKind::Report: return isSavedReport(path);
    case OutputKind::Document: break;
    }
    return false;
}

} // namespace

bool isSameFile(const fs::path& a, const fs::path& b)
{
    std::error_code missing;
    return fs::equivalent(a, b, missing) || realPath(a) == realPath(b);
}

Outputs::Outputs(std::vector<fs::path> inputs, bool isForced)
    : m_inputs(std::move(inputs))
    , m_isForced(isForced)
{
}

void Outputs::add(const fs::path& path, OutputKind kind)
{
    checkWritable(path);
    if (m_isForced || fs::is_other(path)) // Writing to a FIFO or a device replaces nothing.
        return;
    const auto isThisFile = [&](const fs::path& other) { return isSameFile(path, other); };
    if (const auto other = std::ranges::find_if(m_outputs, isThisFile); other != m_outputs.end())
        refuse("{} is the same file as another output, {}. {}", path.string(), other->string(), forcingAdvice);
    m_outputs.push_back(path);
    if (!fs::exists(path))
        return;
    if (const auto input = std::ranges::find_if(m_inputs, isThisFile); input != m_inputs.end())
        refuse("The command reads {}, so an output cannot replace it. {}", input->string(), forcingAdvice);
    if (fs::file_size(path) > 0 && !holdsEarlierResult(path, kind))
        refuse("{} exists already{}. {}", path.string(),
               kind == OutputKind::Document ? "" : ", and is not a result as Kiln wrote it", forcingAdvice);
}

} // namespace kiln

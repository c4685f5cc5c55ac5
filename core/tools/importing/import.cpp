#include "core/tools/importing/import.h"

#include "core/tools/importing/importers.h"

namespace kiln {

ExchangeResult importWorkspace(const std::filesystem::path& from, const std::filesystem::path& workspace, bool replaces,
                               const Consent& allowsOutside, const Control& control)
{
    checkWorkspaceName(workspace);
    const bool isFolder = std::filesystem::is_directory(from);
    const std::string extension = extensionOf(from);
    if (!isFolder)
        readableSize(from);
    if (!isFolder && extension != ".sim" && extension != ".json")
        refuse("Kiln cannot import {}. It takes an Intercept Layer's Enqueue_… folder, an Oclgrind .sim file or a T1 "
               ".json file.",
               from.string());
    Draft draft(workspace, replaces, control);
    (isFolder ? importCapture : extension == ".sim" ? importSim : importT1)(std::filesystem::absolute(from), draft);
    return draft.commit(isFolder ? from : std::filesystem::absolute(from).parent_path(), allowsOutside);
}

} // namespace kiln

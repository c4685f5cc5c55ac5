#include "core/sources/consent.h"

#include "core/model/error.h"
#include "core/model/paths.h"
#include "core/model/text.h"

#include <set>

namespace kiln {
namespace {

namespace fs = std::filesystem;

fs::path projectOf(const fs::path& folder)
{
    std::error_code unreadable;
    for (fs::path root = folder; root.has_relative_path(); root = root.parent_path()) {
        // In a work tree or a submodule, .git is a file.
        if (fs::exists(root / ".git/HEAD", unreadable) || fs::is_regular_file(root / ".git", unreadable))
            return root;
    }
    return folder;
}

} // namespace

void requireConsent(std::string_view action, const Consent& allows, const fs::path& folder,
                    const std::vector<fs::path>& taken)
{
    const fs::path project = projectOf(realPath(folder));
    std::set<fs::path> outside;
    for (const fs::path& file : taken) {
        // The repository's own folder may hold credentials, and is no part of what it publishes.
        if (const fs::path real = realPath(file); !liesIn(real, project) || liesIn(real, project / ".git"))
            outside.insert(real);
    }
    if (outside.empty() || (allows && allows({outside.begin(), outside.end()})))
        return;
    std::string list;
    for (const fs::path& file : outside)
        list += "\n  " + printable(file.string());
    refuse("The {} would copy {} from outside {}:{}\nIf all may be handed on, add --yes.", action,
           plural(outside.size(), "file"), project.string(), list);
}

} // namespace kiln

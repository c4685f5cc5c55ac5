#pragma once

#include "core/session/exporting/export.h"

namespace kiln {

/// Refuses an export that takes files from outside the project, unless the request allows them. The project is the git
/// repository around the workspace's `folder`, or else that folder. A workspace can name any file, and an export is
/// made to be handed on.
void requireConsent(const ExportRequest& request, const std::filesystem::path& folder,
                    const std::vector<std::filesystem::path>& taken);

} // namespace kiln

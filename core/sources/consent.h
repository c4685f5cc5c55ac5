#pragma once

#include "core/sources/exchange.h"

namespace kiln {

/// Refuses an `action`, "import" or "export", that takes files from outside the project, unless `allows` agrees. The
/// project is the git repository around the document's `folder`, or else that folder. The check exists because a
/// document can name any file, and the copies are likely to be shared.
void requireConsent(std::string_view action, const Consent& allows, const std::filesystem::path& folder,
                    const std::vector<std::filesystem::path>& taken);

} // namespace kiln

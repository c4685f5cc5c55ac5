#pragma once

#include "core/formats/outputs/new_files.h"

namespace kiln {

/// A callback that says whether these files, from outside the project, may be copied. An empty callback means no.
using Consent = std::function<bool(const std::vector<std::filesystem::path>&)>;

struct ExchangeResult
{
    std::vector<WrittenFile> files; ///< the file to open or run comes first
    std::vector<std::string> warnings; ///< about anything that could not be converted exactly
};

} // namespace kiln

#pragma once

#include "core/formats/outputs/new_files.h"

namespace kiln {

/// Is asked whether these files, from outside the project, may be copied. Without one, the answer is no.
using Consent = std::function<bool(const std::vector<std::filesystem::path>&)>;

/// What an import or an export made.
struct ExchangeResult
{
    std::vector<WrittenFile> files; ///< the one to open or run first
    std::vector<std::string> warnings; ///< on what could not be carried over as it was
};

} // namespace kiln

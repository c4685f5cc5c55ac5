#pragma once

#include "core/model/program.h"

#include <filesystem>

namespace kiln {

/// Saves the translation of a CUDA program, but never over one of the `inputs` or another CUDA source.
void saveTranslation(const SourceFile& translation, const std::filesystem::path& path,
                     const std::vector<std::string>& inputs);

} // namespace kiln

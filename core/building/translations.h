#pragma once

#include "core/model/program.h"

#include <filesystem>

namespace kiln {

void checkTranslationName(const std::filesystem::path& path);
void saveTranslation(const SourceFile& translation, const std::filesystem::path& path);

} // namespace kiln

#pragma once

#include "core/tools/importing/draft.h"

namespace kiln {

void importCapture(const std::filesystem::path& folder, Draft& draft);
void importSim(const std::filesystem::path& file, Draft& draft);
void importT1(const std::filesystem::path& file, Draft& draft);

} // namespace kiln

#pragma once

#include "core/tools/importing/draft.h"
#include "core/tools/importing/import.h"

namespace kiln {

void importCapture(const std::filesystem::path& folder, Draft& draft);
/// Without `launches`, the recording must have exactly one captured launch.
void importRecording(const std::filesystem::path& folder, const LaunchRange& launches, Draft& draft);
void importSim(const std::filesystem::path& file, Draft& draft);
void importT1(const std::filesystem::path& file, Draft& draft);

} // namespace kiln

#pragma once

#include "core/model/device.h"

#include <nlohmann/json_fwd.hpp>

namespace kiln {

/// The "platforms" of kiln-cli devices --json.
nlohmann::ordered_json platformsToJson(const std::vector<PlatformInfo>& platforms);
/// They come back with their names and properties, and nothing to run on.
std::vector<PlatformInfo> platformsFromJson(const nlohmann::ordered_json& list);

} // namespace kiln

#pragma once

#include "core/model/device.h"

#include <nlohmann/json_fwd.hpp>

namespace kiln {

/// The "platforms" of kiln-cli devices --json.
nlohmann::ordered_json platformsToJson(const std::vector<PlatformInfo>& platforms);
/// The platforms come back with their names and properties, but cannot be run on.
std::vector<PlatformInfo> platformsFromJson(const nlohmann::ordered_json& list);

} // namespace kiln

#pragma once

#include "core/model/device.h"

#include <filesystem>

namespace kiln {

/// Refuses a name that does not end in .json, .md or .txt.
void checkDeviceExportName(const std::filesystem::path& path);
void saveDeviceExport(const std::filesystem::path& path, const std::vector<PlatformInfo>& platforms);
/// Every property, in aligned columns.
std::string devicesAsText(const std::vector<PlatformInfo>& platforms);

/// Reads a JSON export, or the output of kiln-cli devices --json. The result has at least one device.
std::vector<PlatformInfo> loadDeviceExport(const std::filesystem::path& path);

} // namespace kiln

#pragma once

#include "core/model/results.h"

#include <filesystem>
#include <stop_token>

namespace kiln {

/// Refuses a name that ends in neither .json nor .csv.
void checkTraceFileName(const std::filesystem::path& path);

/// Writes a run's commands and host spans as a Chrome trace (.json) or a table (.csv). If that fails or is stopped, an
/// old file stays as it was.
void saveTrace(const std::filesystem::path& path, const RunResult& result, std::string_view deviceName,
               const std::stop_token& stop = {});

} // namespace kiln

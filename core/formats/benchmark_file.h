#pragma once

#include "core/model/benchmark.h"

#include <filesystem>

namespace kiln {

/// Reads what `kiln-cli bench --json` printed.
Benchmark loadBenchmark(const std::filesystem::path& path);

} // namespace kiln

#pragma once

#include "core/model/benchmark.h"

#include <nlohmann/json_fwd.hpp>

// A benchmark as `bench --json` prints it and the run history stores it. Fields may be added; none is renamed.

namespace kiln {

/// An object with "kernels" and the fields beside it.
nlohmann::ordered_json benchmarkToJson(const Benchmark& benchmark);

/// Needs only each kernel's name and median_ns, and ignores what it does not know. Anything else is an Error.
Benchmark benchmarkFromJson(const nlohmann::ordered_json& object);

} // namespace kiln

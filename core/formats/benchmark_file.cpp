#include "core/formats/benchmark_file.h"

#include "core/formats/benchmark_json.h"
#include "core/formats/files.h"
#include "core/formats/json_tree.h"
#include "core/model/error.h"
#include "core/model/limits.h"

#include <nlohmann/json.hpp>

namespace kiln {

Benchmark loadBenchmark(const std::filesystem::path& path)
{
    const std::string text = readText(path, limits::workspaceBytes).text;
    Benchmark benchmark;
    const Outcome outcome = attempt([&] {
        parseJson(text); // for its messages, and its limit on nesting
        const auto file = nlohmann::ordered_json::parse(text);
        benchmark = benchmarkFromJson(file);
        for (const auto& check : file.value("checks", nlohmann::ordered_json::array())) {
            if (check.is_object() && check.value("passed", nlohmann::ordered_json(true)) != true)
                refuse("Its run failed a check, so its times are of a wrong result.");
        }
        if (benchmark.kernels.empty() && !benchmark.total)
            refuse("It holds no timings; the benchmark that wrote it may have failed.");
    });
    if (!outcome.ok())
        refuse("{}: {}", path.filename().string(), outcome.text());
    return benchmark;
}

} // namespace kiln

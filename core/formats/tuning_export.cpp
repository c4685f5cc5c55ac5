#include "core/formats/tuning_export.h"

#include "core/formats/csv_text.h"
#include "core/formats/files.h"
#include "core/formats/tuning_json.h"
#include "core/model/tuning_digest.h"

#include <QDateTime>

#include <nlohmann/json.hpp>

namespace kiln {
namespace {

using nlohmann::ordered_json;

constexpr std::string_view variantColumns = "status,verdict,median_ns,low_ns,high_ns,samples,gbps,gflops,message\n";

std::string variantCells(const std::vector<TuneAxis>& axes, const VariantResult& variant)
{
    const auto known = [](double figure) { return figure > 0 ? fmt::format("{:.9g}", figure) : ""; };
    const Estimate interval = variant.hasInterval() ? variant.time : Estimate();
    std::string row;
    for (std::size_t i = 0; i < axes.size(); ++i)
        row += (axes[i].isText ? csvText(variant.values[i]) : variant.values[i]) + ",";
    return row
         + fmt::format("{},{},{},{},{},{},{},{},{}\n", statusName(variant.outcome.status), shortVerdict(variant),
                       known(variant.time.median), known(interval.low), known(interval.high), variant.samples.size(),
                       known(variant.gigabytesPerSecond()), known(variant.gigaflopsPerSecond()),
                       csvText(variant.outcome.message));
}

std::string_view t4Invalidity(Status status)
{
    switch (status) {
    case Status::Ok: return "correct";
    case Status::Failed: return "correctness";
    case Status::Invalid: return "constraints";
    case Status::BuildError: return "compile";
    case Status::Timeout: return "timeout";
    default: return "runtime";
    }
}

ordered_json t4Result(const Search& search, const VariantResult& variant)
{
    std::vector<double> runtimes = variant.samples;
    for (double& time : runtimes)
        time /= 1e6;
    ordered_json measurements = ordered_json::array();
    const auto measure = [&](const char* name, double value, const char* unit) {
        if (value > 0)
            measurements.push_back({{"name", name}, {"value", value}, {"unit", unit}});
    };
    measure("time", variant.time.median / 1e6, "ms");
    measure("GB/s", variant.gigabytesPerSecond(), "GB/s");
    measure("GFLOP/s", variant.gigaflopsPerSecond(), "GFLOP/s");
    // The schema has "compilation_time", and Kernel Tuner writes "compilation".
    return {{"timestamp", QDateTime::fromSecsSinceEpoch(variant.timestamp).toUTC().toString(Qt::ISODate).toStdString()},
            {"configuration", paramsToJson(search.axes, variant)},
            {"objectives", {"time"}},
            {"times",
             {{"compilation_time", 1e3 * variant.buildSeconds},
              {"compilation", 1e3 * variant.buildSeconds},
              {"runtimes", runtimes}}},
            {"invalidity", t4Invalidity(variant.outcome.status)},
            {"correctness", variant.ok() ? 1 : 0},
            {"measurements", std::move(measurements)}};
}

std::string t4Text(const Search& search)
{
    ordered_json file{{"schema_version", "1.0.0"},
                      {"metadata", {{"timeunit", "milliseconds"}, {"device", search.device}}},
                      {"results", ordered_json::array()}};
    for (const VariantResult& variant : search.results)
        file["results"].push_back(t4Result(search, variant));
    return file.dump(1, ' ', false, ordered_json::error_handler_t::replace) + "\n";
}

} // namespace

void checkSearchFileName(const std::filesystem::path& path)
{
    if (extensionOf(path) != ".json" && extensionOf(path) != ".csv")
        refuse("Cannot write results to {}. End the name in .csv for a table, or in .json for the T4 format.",
               path.string());
}

void saveSearch(const std::filesystem::path& path, const Search& search)
{
    checkSearchFileName(path);
    if (extensionOf(path) == ".json")
        return writeText(path, {t4Text(search)});
    std::string text = fmt::format("{},{}", fmt::join(namesOf(search.axes), ","), variantColumns);
    for (const VariantResult* variant : ranking(search))
        text += variantCells(search.axes, *variant);
    writeText(path, {text});
}

void checkSweepFileName(const std::filesystem::path& path)
{
    if (extensionOf(path) != ".csv")
        refuse("Cannot write a sweep to {}. End the name in .csv.", path.string());
}

void saveSweep(const std::filesystem::path& path, const Sweep& sweep)
{
    checkSweepFileName(path);
    std::string text = fmt::format("line,device,{},{}", sweep.axis.name, variantColumns);
    for (const SweepLine& line : sweep.lines) {
        for (const VariantResult& point : line.points)
            text +=
                fmt::format("{},{},{}", csvText(line.label), csvText(line.device), variantCells({sweep.axis}, point));
    }
    writeText(path, {text});
}

} // namespace kiln

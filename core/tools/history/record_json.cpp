#include "core/tools/history/record_json.h"

#include "core/formats/benchmark_json.h"
#include "core/formats/json_integers.h"
#include "core/model/error.h"
#include "core/model/text.h"

#include <nlohmann/json.hpp>

#include <array>

namespace kiln {
namespace {

using Json = nlohmann::ordered_json;

constexpr std::array<std::string_view, 4> kindNames{"run", "live", "benchmark", "edits"};

std::string print(const Json& json, int indent = -1)
{
    return json.dump(indent, ' ', false, Json::error_handler_t::replace) + "\n";
}

/// A digest becomes a file's name, so any other text must be refused.
void requireDigest(const std::string& text)
{
    if (text.size() != 64 || text.find_first_not_of("0123456789abcdef") != std::string::npos)
        refuse("{} is not the digest of a text.", inQuotes(text));
}

RunRecord recordFrom(const Json& json)
{
    const auto kind = std::ranges::find(kindNames, json.at("kind").get<std::string>());
    if (json.at("format") != historyFormat || kind == kindNames.end())
        refuse("Its format or its kind is unknown.");
    RunRecord record{.kind = static_cast<RunRecord::Kind>(kind - kindNames.begin())};
    record.time = integerIn<std::int64_t>(json.at("time_ms"));
    json.at("folder").get_to(record.folder);
    requireDigest(json.at("workspace").get_to(record.digests.workspace));
    for (const auto* digests :
         {&json.at("files").get_to(record.digests.files), &json.at("compiled").get_to(record.digests.compiled)}) {
        for (const auto& entry : *digests)
            requireDigest(entry.second);
    }
    json.at("setup").get_to(record.setup);
    for (const auto& param : json.at("params").items())
        record.params.push_back({param.key(), param.value().get<std::string>()});
    json.at("last_step").get_to(record.lastStep);
    record.checks = integerIn<std::uint64_t>(json.at("checks"));
    json.at("failures").get_to(record.failures);
    json.at("baseline").get_to(record.baseline);
    record.timings = at("timings", [&] { return benchmarkFromJson(json.at("timings")); });
    return record;
}

} // namespace

std::optional<std::int64_t> historyFormatOf(std::string_view json)
{
    const Json object = Json::parse(json, nullptr, false);
    if (!object.is_object() || !object.contains("format") || !object["format"].is_number_integer())
        return {};
    return object["format"].get<std::int64_t>();
}

std::string printHistoryHeader(const std::string& document)
{
    return print({{"format", historyFormat}, {"document", document}}, 2);
}

std::string printRecord(const RunRecord& record)
{
    Json params = Json::object();
    for (const Definition& param : record.params)
        params[param.name] = param.value;
    return print({{"format", historyFormat},
                  {"kind", kindNames.at(static_cast<std::size_t>(record.kind))},
                  {"time_ms", record.time},
                  {"folder", record.folder},
                  {"workspace", record.digests.workspace},
                  {"files", record.digests.files},
                  {"compiled", record.digests.compiled},
                  {"setup", record.setup},
                  {"params", std::move(params)},
                  {"last_step", record.lastStep},
                  {"checks", record.checks},
                  {"failures", record.failures},
                  {"baseline", record.baseline},
                  {"timings", benchmarkToJson(record.timings)}});
}

RunRecord parseRecord(std::string_view json)
{
    try {
        return recordFrom(Json::parse(json));
    } catch (const Json::parse_error& error) {
        refuse("It stops being JSON at byte {}.", formatCount(error.byte));
    } catch (const Json::exception&) {
        refuse("A field is missing, or of the wrong type.");
    }
}

std::string printBaseline(const Benchmark& benchmark)
{
    return print(benchmarkToJson(benchmark), 2);
}

} // namespace kiln

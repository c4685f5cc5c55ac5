#include "core/formats/tuning_json.h"

#include "core/formats/json_integers.h"
#include "core/formats/json_tree.h"
#include "core/model/expression.h"

#include <nlohmann/json.hpp>

namespace kiln {

using nlohmann::ordered_json;

ordered_json paramsToJson(const std::vector<TuneAxis>& axes, const VariantResult& variant)
{
    ordered_json params = ordered_json::object();
    for (std::size_t i = 0; i < axes.size(); ++i) {
        const std::string& value = variant.values.at(i);
        params[axes[i].name] =
            !axes[i].isText && isJsonNumber(value) ? ordered_json::parse(value) : ordered_json(value);
    }
    return params;
}

ordered_json variantToJson(const std::vector<TuneAxis>& axes, const VariantResult& variant)
{
    const auto ifKnown = [](bool isKnown, double figure) { return isKnown ? ordered_json(figure) : ordered_json(); };
    return {{"params", paramsToJson(axes, variant)},
            {"status", statusName(variant.outcome.status)},
            {"message", variant.outcome.message},
            {"median_ns", ifKnown(variant.ok(), variant.time.median)},
            {"low_ns", ifKnown(variant.hasInterval(), variant.time.low)},
            {"high_ns", ifKnown(variant.hasInterval(), variant.time.high)},
            {"samples_ns", variant.samples},
            {"clock", clockName(variant.isHostTimed)},
            {"dropped", variant.wasDropped},
            {"finalist", variant.finalRank != FinalRank::None},
            {"tie", variant.finalRank == FinalRank::Tied},
            {"resumed", variant.isResumed},
            {"bytes", ifKnown(variant.bytes > 0, variant.bytes)},
            {"flops", ifKnown(variant.flops > 0, variant.flops)},
            {"registers", variant.registers ? ordered_json(*variant.registers) : ordered_json()},
            {"build_s", variant.buildSeconds},
            {"at_s", variant.atSeconds},
            {"time_s", variant.timestamp}};
}

VariantResult variantFromJson(const std::vector<TuneAxis>& axes, const ordered_json& object)
{
    VariantResult variant;
    for (const TuneAxis& axis : axes) {
        const ordered_json& value = object.at("params").at(axis.name);
        variant.values.push_back(value.is_string() ? value.get<std::string>() : evaluate(value.dump(), {}).text());
    }
    constexpr std::array statuses{Status::Ok,         Status::Failed,  Status::Invalid,
                                  Status::BuildError, Status::Crashed, Status::Timeout};
    const auto* const status = std::ranges::find(statuses, object.at("status").get<std::string>(), statusName);
    if (status == statuses.end())
        refuse("A variant has an unknown status.");
    variant.outcome.status = *status;
    variant.outcome.message = object.at("message");
    const auto figure = [&](const char* key) { return object.at(key).is_null() ? 0 : object.at(key).get<double>(); };
    variant.time = {figure("median_ns"), figure("low_ns"), figure("high_ns")};
    object.at("samples_ns").get_to(variant.samples);
    if (variant.ok() && (variant.samples.empty() || object.at("median_ns").is_null()))
        refuse("A right variant has no time.");
    if (!variant.hasInterval())
        variant.time.low = variant.time.high = variant.time.median;
    variant.isHostTimed = object.value("clock", "") == clockName(true);
    variant.wasDropped = object.at("dropped");
    variant.bytes = figure("bytes");
    variant.flops = figure("flops");
    if (!object.at("registers").is_null())
        variant.registers = integerIn<std::uint64_t>(object.at("registers"));
    variant.buildSeconds = figure("build_s");
    variant.atSeconds = figure("at_s");
    variant.timestamp = integerIn<std::int64_t>(object.at("time_s"));
    return variant;
}

} // namespace kiln

#include "core/tools/profiling/profile_json.h"

#include "core/formats/files.h"
#include "core/formats/json_reading.h"
#include "core/model/limits.h"
#include "core/model/text.h"

#include <nlohmann/json.hpp>

#include <cmath>

namespace kiln {
namespace {

using OrderedJson = nlohmann::ordered_json;

OrderedJson whole(double figure)
{
    return figure < 1e19 ? OrderedJson(static_cast<std::uint64_t>(std::round(figure))) : OrderedJson(figure);
}

OrderedJson accessJson(const AccessProfile& access)
{
    const auto stride = [](const Stride& of) { return of.share >= regularShare ? OrderedJson(of.bytes) : nullptr; };
    const CountedAccess& source = access.source;
    OrderedJson object{{"text", source.site.action},
                       {"column", source.site.column > 0 ? OrderedJson(source.site.column) : nullptr},
                       {"kind", describeKind(source)},
                       {"executions", whole(access.executions)},
                       {"bytes", whole(access.bytes)}};
    if (access.isSeen())
        object.update({{"memory", access.example.memory.name},
                       {"warp_executions", whole(access.warpExecutions)},
                       {access.hasBanks ? "passes" : "sectors", whole(access.cost)},
                       {"fewest", whole(access.fewest)},
                       {"lane_stride", stride(access.laneStride)},
                       {"loop_stride", stride(access.turnStride)}});
    return object;
}

OrderedJson kernelJson(const KernelProfile& kernel)
{
    OrderedJson object{{"name", kernel.name},
                       {"file", kernel.file},
                       {"line", kernel.line},
                       {"local_size", kernel.localSize},
                       {"sampled", kernel.isSampled}};
    object.update(metricsToJson(kernel.metrics));
    if (const auto limit = kernel.limit())
        object["limit"] = *limit == Metric::BandwidthShare ? "bandwidth" : "arithmetic";
    if (kernel.metrics.find(Metric::Occupancy))
        object["occupancy_limit"] = occupancyLimitNames.at(static_cast<std::size_t>(kernel.occupancy->limit));
    return object;
}

Metrics metricsFrom(const OrderedJson& object)
{
    Metrics metrics;
    for (const MetricInfo& info : metricTable()) {
        if (const auto figure = object.find(info.key); figure != object.end() && !figure->is_null())
            metrics.set(info.metric, figure->get<double>());
        if (metrics[info.metric] < 0)
            refuse("{} must not be negative.", info.key);
    }
    return metrics;
}

Profile profileFrom(const OrderedJson& file)
{
    Profile profile;
    profile.architecture.name = file.at("architecture").at("name");
    for (const OrderedJson& kernel : file.at("kernels"))
        profile.kernels.push_back({.name = kernel.at("name"), .metrics = metricsFrom(kernel)});
    for (const OrderedJson& line : file.at("lines")) {
        if (KernelProfile* kernel = findNamed(profile.kernels, line.at("kernel").get<std::string>()))
            kernel->lines.push_back({line.at("file"), line.at("line"), line.at("text"), metricsFrom(line)});
    }
    for (const OrderedJson& entry : file.at("advice")) {
        Advice advice{.kernel = entry.at("kernel"), .site = {entry.at("file"), entry.at("line")}};
        for (int kind = 0; kind <= static_cast<int>(Advice::Kind::DoublePrecision); ++kind) {
            advice.kind = static_cast<Advice::Kind>(kind);
            if (entry.at("kind") == advice.key())
                profile.advice.push_back(advice);
        }
    }
    return profile;
}

} // namespace

OrderedJson metricsToJson(const Metrics& metrics)
{
    OrderedJson object = OrderedJson::object();
    for (const MetricInfo& info : metricTable()) {
        const bool isWhole = info.unit == MetricInfo::Unit::Count || info.unit == MetricInfo::Unit::Bytes;
        if (const auto value = metrics.find(info.metric))
            object[info.key] = isWhole ? whole(*value) : OrderedJson(*value);
    }
    return object;
}

OrderedJson profileToJson(const Profile& profile)
{
    OrderedJson kernels = OrderedJson::array(), lines = kernels, advice = kernels;
    for (const KernelProfile& kernel : profile.kernels) {
        kernels.push_back(kernelJson(kernel));
        for (const LineProfile& line : kernel.lines) {
            OrderedJson object{{"kernel", kernel.name}, {"file", line.file}, {"line", line.line}, {"text", line.text}};
            object.update(metricsToJson(line.metrics));
            OrderedJson& accesses = object["accesses"] = OrderedJson::array();
            std::ranges::transform(line.accesses, std::back_inserter(accesses), accessJson);
            lines.push_back(std::move(object));
        }
    }
    for (const Advice& entry : profile.advice)
        advice.push_back({{"kind", entry.key()},
                          {"kernel", entry.kernel},
                          {"file", entry.site.file},
                          {"line", entry.site.line},
                          {"message", entry.message()},
                          {"gain", entry.gain}});
    const Architecture& architecture = profile.architecture;
    return {{"architecture", profile.kernels.empty() ? OrderedJson()
                                                     : OrderedJson{{"name", architecture.name},
                                                                   {"warp_width", architecture.warpWidth},
                                                                   {"sector_bytes", architecture.sectorBytes},
                                                                   {"banks", architecture.banks}}},
            {"kernels", std::move(kernels)},
            {"lines", std::move(lines)},
            {"advice", std::move(advice)},
            {"notes", profile.notes}};
}

Profile loadProfile(const std::filesystem::path& path)
{
    const std::string text = readText(path, limits::workspaceBytes).text;
    Profile profile;
    const Outcome outcome = attempt([&] {
        parseJson(text); // for its messages, and its limit on nesting
        try {
            profile = profileFrom(OrderedJson::parse(text));
        } catch (const OrderedJson::exception&) {
            refuse("This is not what a successful kiln-cli profile --json writes.");
        }
    });
    if (!outcome.ok())
        refuse("{}: {}", path.filename().string(), outcome.text());
    return profile;
}

} // namespace kiln

#include "core/formats/benchmark_json.h"

#include "core/formats/json_integers.h"
#include "core/model/error.h"

#include <nlohmann/json.hpp>

namespace kiln {
namespace {

using OrderedJson = nlohmann::ordered_json;

OrderedJson known(double figure)
{
    return figure > 0 ? OrderedJson(figure) : OrderedJson();
}

OrderedJson toJson(const Timing& timing)
{
    const auto change = [&](double Change::*figure) {
        return timing.change ? OrderedJson(*timing.change.*figure) : OrderedJson();
    };
    return {{"name", timing.name},
            {"launches", timing.launches},
            {"samples", timing.sampleCount},
            {"median_ns", timing.time.median},
            {"low_ns", timing.time.low},
            {"high_ns", timing.time.high},
            {"verdict", timing.change ? OrderedJson(verdictName(timing.change->verdict)) : OrderedJson()},
            {"change_percent", change(&Change::percent)},
            {"change_low_percent", change(&Change::low)},
            {"change_high_percent", change(&Change::high)},
            {"bytes", known(timing.bytes)},
            {"flops", known(timing.flops)},
            {"counted", timing.isCounted},
            {"gbps", known(timing.gigabytesPerSecond())},
            {"gflops", known(timing.gigaflopsPerSecond())},
            {"samples_ns", timing.samples}};
}

bool has(const OrderedJson& object, const char* key)
{
    return object.is_object() && object.contains(key) && !object[key].is_null();
}

template<typename T>
T field(const OrderedJson& object, const char* key, T absent = {})
{
    return at(key, [&] {
        try {
            if constexpr (std::is_same_v<T, std::uint64_t>)
                return has(object, key) ? integerIn<T>(object[key]) : absent;
            else
                return has(object, key) ? object[key].get<T>() : absent;
        } catch (const OrderedJson::type_error&) {
            refuse("This is not what kiln-cli bench --json writes here.");
        }
    });
}

template<typename Enum, typename Name>
Enum named(const std::string& text, Enum last, Name nameOf)
{
    for (int i = 0; i < static_cast<int>(last); ++i) {
        if (nameOf(static_cast<Enum>(i)) == text)
            return static_cast<Enum>(i);
    }
    return last;
}

Estimate estimateFrom(const OrderedJson& object)
{
    if (!has(object, "median_ns"))
        refuse("The key \"median_ns\" is missing.");
    const auto median = field<double>(object, "median_ns");
    const Estimate time{median, field(object, "low_ns", median), field(object, "high_ns", median)};
    if (time.low < 0 || time.low > median || time.high < median)
        refuse("low_ns, median_ns and high_ns must not be negative, and must be in that order.");
    return time;
}

Timing timingFrom(const OrderedJson& object)
{
    Timing timing{.name = field<std::string>(object, "name"),
                  .launches = field<std::uint64_t>(object, "launches"),
                  .bytes = field<double>(object, "bytes"),
                  .flops = field<double>(object, "flops"),
                  .time = estimateFrom(object),
                  .sampleCount = field<std::uint64_t>(object, "samples"),
                  .samples = field<std::vector<double>>(object, "samples_ns"),
                  .isCounted = field<bool>(object, "counted")};
    if (has(object, "verdict") && has(object, "change_percent"))
        timing.change = {named(field<std::string>(object, "verdict"), Verdict::Unclear, verdictName),
                         field<double>(object, "change_percent"), field<double>(object, "change_low_percent"),
                         field<double>(object, "change_high_percent")};
    return timing;
}

} // namespace

OrderedJson benchmarkToJson(const Benchmark& benchmark)
{
    OrderedJson kernels = OrderedJson::array();
    for (const Timing& timing : benchmark.kernels)
        kernels.push_back(toJson(timing));
    OrderedJson load;
    if (const auto& given = benchmark.load)
        load = {{"median_ns", given->processorTime.median},
                {"low_ns", given->processorTime.low},
                {"high_ns", given->processorTime.high},
                {"waiting", given->waiting}};
    return {{"kernels", std::move(kernels)},
            {"total", benchmark.total ? toJson(*benchmark.total) : OrderedJson()},
            {"device_name", benchmark.device},
            {"driver_version", benchmark.driver},
            {"clock", clockName(benchmark.isHostTimed)},
            {"cold", benchmark.isCold},
            {"stopped", stopReasonName(benchmark.stopReason)},
            {"seconds", benchmark.seconds},
            {"timer_resolution_ns", benchmark.timerResolution},
            {"launch_latency_ns", benchmark.launchLatency},
            {"processor", std::move(load)},
            {"interleaved", benchmark.isInterleaved},
            {"warnings", benchmark.warnings}};
}

Benchmark benchmarkFromJson(const OrderedJson& object)
{
    if (!has(object, "kernels") || !object["kernels"].is_array())
        refuse("It has no list of \"kernels\", as the output of kiln-cli bench --json has.");
    Benchmark benchmark{.device = field<std::string>(object, "device_name"),
                        .driver = field<std::string>(object, "driver_version"),
                        .isCold = field<bool>(object, "cold"),
                        .stopReason =
                            named(field<std::string>(object, "stopped"), StopReason::TimeLimit, stopReasonName),
                        .seconds = field<double>(object, "seconds"),
                        .timerResolution = field<double>(object, "timer_resolution_ns"),
                        .launchLatency = field<double>(object, "launch_latency_ns"),
                        .isInterleaved = field<bool>(object, "interleaved"),
                        .warnings = field<std::vector<std::string>>(object, "warnings"),
                        .isHostTimed = field<std::string>(object, "clock") == clockName(true)};
    for (const OrderedJson& entry : object["kernels"])
        benchmark.kernels.push_back(
            at("kernels" + indexPlace(benchmark.kernels.size()), [&] { return timingFrom(entry); }));
    if (has(object, "total"))
        benchmark.total = at("total", [&] { return timingFrom(object["total"]); });
    if (has(object, "processor"))
        benchmark.load = at("processor", [&] {
            return HostLoad{estimateFrom(object["processor"]), field<double>(object["processor"], "waiting")};
        });
    return benchmark;
}

} // namespace kiln

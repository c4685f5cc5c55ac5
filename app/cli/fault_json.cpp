#include "app/cli/fault_json.h"

namespace kiln::cli {
namespace {

using FaultJson = nlohmann::ordered_json;

template<typename Items, typename Write>
FaultJson each(const Items& items, Write write)
{
    FaultJson list = FaultJson::array();
    for (const auto& item : items)
        list.push_back(write(item));
    return list;
}

template<typename Value>
FaultJson unlessEmpty(const Value& value)
{
    return value == Value() ? FaultJson() : FaultJson(value);
}

FaultJson momentJson(const std::optional<Moment>& moment)
{
    FaultJson counters = FaultJson::object();
    for (const auto& [name, value] : moment.value_or(Moment()).counters) {
        if (!name.empty())
            counters[name] = value;
    }
    return {{"step", moment ? FaultJson(moment->place) : FaultJson()},
            {"kernel", moment ? FaultJson(moment->name) : FaultJson()},
            {"iteration", moment ? FaultJson(moment->turn) : FaultJson()},
            {"counters", std::move(counters)}};
}

FaultJson siteJson(const Site& site)
{
    return {{"file", unlessEmpty(site.file)},
            {"line", unlessEmpty(site.line)},
            {"column", unlessEmpty(site.column)},
            {"work_item", unlessEmpty(site.item)}};
}

FaultJson findingJson(const Finding& finding)
{
    FaultJson object{{"kind", findingKindName(finding.kind)}};
    object.update(siteJson(finding.site()));
    object.update({{"buffer", unlessEmpty(finding.buffer)},
                   {"index", finding.index ? FaultJson(*finding.index) : FaultJson()},
                   {"space", finding.buffer.empty() ? FaultJson() : FaultJson(spaceName(finding.space))},
                   {"count", finding.count},
                   {"message", finding.message},
                   {"advice", finding.advice},
                   {"other", finding.sites.size() > 1 ? siteJson(finding.sites[1]) : FaultJson()}});
    object.update(momentJson(finding.moment));
    return object;
}

FaultJson countsJson(const KernelCounts& counts)
{
    return {{"kernel", counts.kernel},
            {"estimate", true},
            {"launches", counts.launches},
            {"work_items", counts.items},
            {"simulated_work_items", counts.simulatedItems},
            {"instructions", counts.instructions},
            {"flops", counts.flops},
            {"global_load_bytes", counts.globalLoadBytes},
            {"global_store_bytes", counts.globalStoreBytes},
            {"local_load_bytes", counts.localLoadBytes},
            {"local_store_bytes", counts.localStoreBytes},
            {"constant_load_bytes", counts.constantLoadBytes},
            {"barriers", counts.barriers},
            {"atomics", counts.atomics},
            {"by_instruction", counts.byInstruction}};
}

FaultJson differenceJson(const DeviceDifference& difference)
{
    const query::Comparison::Answer& errors = difference.errors;
    FaultJson object = momentJson(difference.moment);
    object.update({{"buffer", difference.buffer},
                   {"mismatches", errors.mismatches},
                   {"first_index", errors.first.value().element},
                   {"max_ulp", errors.ulp.error},
                   {"max_abs", errors.absolute.error},
                   {"values", FaultJson::array({difference.firstValue, difference.secondValue})},
                   {"atol", difference.tolerance.absolute},
                   {"rtol", difference.tolerance.relative},
                   {"ulp", difference.tolerance.ulp}});
    return object;
}

FaultJson comparedStepJson(const ComparedStep& step)
{
    return {{"step", step.place},     {"name", step.name},
            {"turns", step.turns},    {"median_ns", step.turns > 0 ? FaultJson(step.medians) : FaultJson()},
            {"max_ulp", step.maxUlp}, {"differs", step.differs}};
}

FaultJson valueJson(const DebugValue& value)
{
    return {{"name", value.name}, {"type", value.type}, {value.isError ? "error" : "value", value.text}};
}

FaultJson stopJson(const DebugState& stop)
{
    constexpr std::array reasons{"step", "breakpoint", "fault", "end"};
    FaultJson object{{"reason", reasons.at(static_cast<std::size_t>(stop.reason))},
                     {"message", stop.fault},
                     {"work_item", stop.item}};
    object.update(momentJson(stop.moment));
    object["frames"] = each(stop.frames, [](const DebugFrame& frame) {
        return FaultJson{{"function", frame.function},
                         {"file", frame.file},
                         {"line", frame.line},
                         {"variables", each(frame.variables, valueJson)}};
    });
    object["watches"] = each(stop.watches, valueJson);
    return object;
}

} // namespace

void putFaults(nlohmann::ordered_json& object, Options::Command command, const Answer& answer)
{
    using enum Options::Command;
    if (answer.report.outcome.ok())
        object["message"] = answer.conclusion;
    if (command == Run || command == Check)
        object["findings"] = each(answer.report.findings, findingJson);
    if (command == Check) {
        const CheckReport check = answer.check.value_or(CheckReport());
        object.update({{"complete", check.isComplete()},
                       {"gaps", check.gaps},
                       {"notes", check.notes},
                       {"counts", each(check.counts, countsJson)}});
    }
    if (command == Compare) {
        const DeviceComparison comparison = answer.comparison.value_or(DeviceComparison());
        object["devices"] =
            !answer.comparison ? FaultJson::array() : each(comparison.devices, [](const DeviceInfo& device) {
                return FaultJson{{"id", device.id}, {"name", device.name}};
            });
        object["differences"] = each(comparison.differences, differenceJson);
        object["steps"] = each(comparison.steps, comparedStepJson);
    }
    if (command == Debug) {
        object["stops"] = each(answer.stops, stopJson);
        object["output"] = answer.output;
    }
}

} // namespace kiln::cli

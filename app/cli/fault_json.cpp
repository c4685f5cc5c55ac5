#include "app/cli/fault_json.h"

namespace kiln::cli {
namespace {

Json instanceJson(const std::optional<StepInstance>& instance)
{
    Json counters = Json::object();
    for (const auto& [name, value] : instance.value_or(StepInstance()).counters) {
        if (!name.empty())
            counters[name] = value;
    }
    return {{"step", instance ? Json(placeOfStep(instance->path)) : Json()},
            {"kernel", instance ? Json(instance->name) : Json()},
            {"iteration", instance ? Json(instance->turn) : Json()},
            {"counters", std::move(counters)}};
}

Json siteJson(const Site& site)
{
    return {{"file", orNull(site.file)},
            {"line", orNull(site.line)},
            {"column", orNull(site.column)},
            {"work_item", orNull(site.item)}};
}

Json findingJson(const Finding& finding)
{
    Json object{{"kind", findingKindName(finding.kind)}};
    object.update(siteJson(finding.site()));
    object.update({{"buffer", orNull(finding.buffer)},
                   {"index", finding.index ? Json(*finding.index) : Json()},
                   {"space", finding.buffer.empty() ? Json() : Json(spaceName(finding.space))},
                   {"count", orNull(finding.count)},
                   {"message", finding.message},
                   {"advice", finding.advice},
                   {"other", finding.sites.size() > 1 ? siteJson(finding.sites[1]) : Json()}});
    object.update(instanceJson(finding.instance));
    return object;
}

Json countsJson(const KernelCounts& counts)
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

Json differenceJson(const DeviceDifference& difference)
{
    const query::Comparison::Answer& errors = difference.errors;
    Json object = instanceJson(difference.instance);
    object.update({{"buffer", difference.buffer},
                   {"mismatches", errors.mismatches},
                   {"first_index", errors.first.value().element},
                   {"max_ulp", errors.ulp.error},
                   {"max_abs", errors.absolute.error},
                   {"values", Json::array({difference.firstValue, difference.secondValue})},
                   {"atol", difference.tolerance.absolute},
                   {"rtol", difference.tolerance.relative},
                   {"ulp", difference.tolerance.ulp}});
    return object;
}

Json comparedStepJson(const ComparedStep& step)
{
    return {{"step", placeOfStep(step.path)},
            {"name", step.name},
            {"turns", step.turns},
            {"median_ns", step.turns > 0 ? Json(step.medians) : Json()},
            {"max_ulp", step.maxUlp},
            {"differs", step.differs}};
}

Json valueJson(const DebugValue& value)
{
    return {{"name", value.name}, {"type", value.type}, {value.isError ? "error" : "value", value.text}};
}

Json stopJson(const DebugState& stop)
{
    constexpr std::array reasons{"step", "breakpoint", "fault", "end"};
    Json object{{"reason", reasons.at(static_cast<std::size_t>(stop.reason))},
                {"message", stop.fault},
                {"work_item", stop.item}};
    object.update(instanceJson(stop.instance));
    object["frames"] = listOf(stop.frames, [](const DebugFrame& frame) {
        return Json{{"function", frame.function},
                    {"file", frame.file},
                    {"line", frame.line},
                    {"variables", listOf(frame.variables, valueJson)}};
    });
    object["watches"] = listOf(stop.watches, valueJson);
    return object;
}

} // namespace

void putFaults(Json& object, Options::Command command, const Answer& answer)
{
    using enum Options::Command;
    if (answer.report.outcome.ok())
        object["message"] = answer.conclusion;
    if (command == Run || command == Check || !answer.report.findings.empty())
        object["findings"] = listOf(answer.report.findings, findingJson);
    if (command == Check) {
        const CheckReport check = answer.check.value_or(CheckReport());
        object.update({{"complete", check.isComplete()},
                       {"gaps", check.gaps},
                       {"notes", check.notes},
                       {"counts", listOf(check.counts, countsJson)}});
    }
    if (command == Compare) {
        const DeviceComparison comparison = answer.comparison.value_or(DeviceComparison());
        object["devices"] =
            !answer.comparison ? Json::array() : listOf(comparison.devices, [](const DeviceInfo& device) {
                return Json{{"id", device.id}, {"name", device.name}};
            });
        object["differences"] = listOf(comparison.differences, differenceJson);
        object["steps"] = listOf(comparison.steps, comparedStepJson);
    }
    if (command == Debug) {
        object["stops"] = listOf(answer.stops, stopJson);
        object["output"] = answer.output;
    }
}

} // namespace kiln::cli

#include "app/cli/fault_json.h"
#include "app/cli/json_parts.h"
#include "app/cli/printing.h"
#include "app/cli/tuning_json.h"
#include "core/formats/benchmark_json.h"
#include "core/formats/device_json.h"
#include "core/model/device_digest.h"
#include "core/planning/launches.h"

#include <ostream>

namespace kiln::cli {
namespace {

using Command = Options::Command;

std::string dump(const Json& json)
{
    return json.dump(-1, ' ', false, Json::error_handler_t::replace);
}

Json diagnostic(const Diagnostic& entry)
{
    const auto known = [](int number) { return number > 0 ? Json(number) : Json(); };
    return {{"severity", severityName(entry.severity)},
            {"file", orNull(entry.file)},
            {"line", known(entry.line)},
            {"column", known(entry.column)},
            {"message", entry.message}};
}

Json identity(const DeviceInfo& device)
{
    return {{"id", device.id}, {"name", device.name}, {"type", deviceTypeName(device.type)}};
}

Json known(double figure)
{
    return figure > 0 ? Json(figure) : Json();
}

Json driver(const DriverStatus& status)
{
    const DriverVerdict verdict = judge(status);
    const DriverInfo& info = status.driver->info();
    return {{"name", status.driver->name()}, {"library", info.library},  {"origin", orNull(info.origin)},
            {"state", verdict.stateName()},  {"detail", verdict.detail}, {"fix", verdict.fix}};
}

void putDevices(Json& object, const Answer& answer)
{
    object["platforms"] = platformsToJson(answer.platforms);
    object["drivers"] = listOf(answer.drivers, driver);
    object["advice"] = answer.advice;
    if (answer.compared.empty())
        return;
    std::vector<ComparedProperty> rows = compareDevices(answer.compared);
    std::erase_if(rows, std::not_fn(&ComparedProperty::differs));
    object["compared"] = listOf(answer.compared, identity);
    object["differences"] = listOf(rows, [](const ComparedProperty& row) {
        return Json{{"name", row.name}, {"texts", row.cells}};
    });
}

void putShares(Json& kernels, const std::vector<Timing>& timings, const Peaks& peaks)
{
    for (std::size_t i = 0; i < timings.size(); ++i) {
        kernels[i]["bandwidth_percent"] = known(peaks.bandwidthShare(timings[i]));
        kernels[i]["fp32_percent"] = known(peaks.arithmeticShare(timings[i]));
    }
}

Json resources(const KernelResources& figures)
{
    const auto told = [](const std::optional<std::uint64_t>& figure) { return figure ? Json(*figure) : Json(); };
    return {{"registers", told(figures.registers)},
            {"spill_store_bytes", told(figures.spillStoreBytes)},
            {"spill_load_bytes", told(figures.spillLoadBytes)},
            {"stack_bytes", told(figures.stackBytes)},
            {"local_bytes", figures.localBytes},
            {"private_bytes", figures.privateBytes},
            {"max_group_size", figures.groupSize},
            {"group_multiple", figures.groupMultiple}};
}

Json kernels(const std::vector<ProgramInfo>& programs)
{
    Json list = Json::array();
    for (const ProgramInfo& program : programs) {
        for (const KernelInfo& kernel : program.kernels) {
            Json arguments = Json::array();
            for (const Parameter& parameter : kernel.parameters) {
                const bool isKnown = parameter.kind != Parameter::Kind::Unknown;
                const std::string type = parameter.type.name + (parameter.kind == Parameter::Kind::Pointer ? "*" : "");
                arguments.push_back({{"name", parameterName(kernel, arguments.size())},
                                     {"type", isKnown ? Json(type) : Json()},
                                     {"space", isKnown ? Json(spaceName(parameter.space)) : Json()},
                                     {"declared", isKnown ? Json(parameter.spelling) : Json()}});
            }
            list.push_back({{"name", kernel.name},
                            {"program", program.name},
                            {"args", std::move(arguments)},
                            {"resources", kernel.resources ? resources(*kernel.resources) : Json()}});
        }
    }
    return list;
}

Json deviceBuild(const DeviceBuild& entry)
{
    return {{"device", identity(entry.device)},          {"status", statusName(entry.report.outcome.status)},
            {"message", entry.report.outcome.text()},    {"diagnostics", listOf(entry.report.diagnostics, diagnostic)},
            {"kernels", kernels(entry.report.programs)}, {"log", entry.report.log}};
}

Json check(const CheckResult& entry)
{
    return {{"buffer", entry.buffer},
            {"passed", entry.passed()},
            {"mismatches", entry.mismatches},
            {"first_index", entry.passed() ? Json() : Json(entry.firstIndex)}};
}

Json statistics(const BufferStatistics& entry)
{
    const auto exact = [](const Number& number) {
        if (!number.isInteger())
            return Json(number.real());
        return number.integer() < 0 ? Json(static_cast<std::int64_t>(number.integer()))
                                    : Json(static_cast<std::uint64_t>(number.integer()));
    };
    const Statistics& figures = entry.statistics;
    return {{"buffer", entry.buffer.name}, {"min", exact(figures.min)}, {"max", exact(figures.max)},
            {"mean", figures.mean},        {"std", figures.deviation},  {"nan", figures.nan},
            {"inf", figures.infinite},     {"zero", figures.zero}};
}

Json hostSpan(const HostSpan& span)
{
    return {{"kind", hostKindName(span.kind)}, {"name", span.name}, {"start_ns", span.start}, {"end_ns", span.end}};
}

/// Written straight to the stream, since there may be ten million.
void printEvents(std::ostream& out, const RunResult& result)
{
    std::vector<std::string> starts;
    for (const EventLabel& label : result.labels) {
        starts.push_back(dump({{"kind", eventKindName(label.kind)},
                               {"name", label.name},
                               {"queue", orNull(label.queue)},
                               {"step", orNull(placeOfStep(label.path))}}));
        starts.back().pop_back();
    }
    for (const Event& event : result.events) {
        out << fmt::format(R"({}{},"queued_ns":{},"submit_ns":{},"start_ns":{},"end_ns":{}}})",
                           &event == result.events.data() ? "" : ",", starts.at(event.label), event.queued,
                           event.submitted, event.started, event.ended);
    }
}

} // namespace

void printJson(std::ostream& out, const Options* options, const Answer& answer)
{
    const Report& report = answer.report;
    const auto is = [&](Command command) { return options && options->command == command; };
    Json object{{"status", statusName(report.outcome.status)},
                {"message", report.outcome.text()},
                {"diagnostics", listOf(report.diagnostics, diagnostic)}};
    if (answer.device)
        object["device"] = identity(*answer.device);
    if (is(Command::Devices))
        putDevices(object, answer);
    const Peaks peaks = answer.peaks.value_or(Peaks());
    for (std::size_t i = 0; is(Command::Peak) && i < ceilingNames.size(); ++i)
        object[std::string(ceilingNames[i].key)] = known(peaks.figures[i]);
    if (is(Command::Peak))
        object["clock"] = clockName(peaks.isHostTimed);
    if (is(Command::Build)) {
        object["kernels"] = kernels(report.programs);
        object["log"] = report.log;
    }
    if (is(Command::Build) && options->allDevices)
        object["builds"] = listOf(answer.deviceBuilds, deviceBuild);
    const RunResult none;
    const RunResult& result = report.result ? *report.result : none;
    if (is(Command::Run) || is(Command::Bench)) {
        object["guessed"] = answer.isGuessed;
        object["checks"] = listOf(result.checks, check);
    }
    if (is(Command::Bench))
        object.update(report.benchmark ? benchmarkToJson(*report.benchmark) : Json{{"kernels", Json::array()}});
    if (report.benchmark)
        putShares(object["kernels"], report.benchmark->kernels, peaks);
    if (is(Command::Import) || is(Command::Export)) {
        object["files"] = listOf(answer.written, [](const WrittenFile& file) { return Json(file.path.string()); });
        object["origins"] =
            listOf(answer.written, [](const WrittenFile& file) { return orNull(file.origin.string()); });
        object["outside"] = answer.outside;
    }
    if (is(Command::Tune))
        putSearch(object, answer.search.value_or(Search()));
    if (is(Command::Sweep))
        putSweep(object, answer.sweep.value_or(Sweep()));
    if (options)
        putFaults(object, options->command, answer);
    if (!is(Command::Run)) {
        out << dump(object) << '\n';
        return;
    }
    object["clock"] = clockName(result.isHostTimed);
    object["host"] = listOf(result.host, hostSpan);
    object["output"] = answer.output;
    object["output_cut"] = answer.outputCut;
    object["stats"] = listOf(answer.statistics, statistics);
    std::string text = dump(object);
    text.pop_back();
    out << text << R"(,"events":[)";
    printEvents(out, result);
    out << "]}\n";
}

} // namespace kiln::cli

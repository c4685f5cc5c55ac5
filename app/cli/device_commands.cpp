#include "app/cli/device_commands.h"

#include "app/cli/output_flags.h"
#include "app/cli/progress_line.h"
#include "core/devices/ceilings.h"
#include "core/formats/device_export.h"
#include "core/model/text.h"

#include <future>

namespace kiln::cli {
namespace {

void warn(Answer& answer, std::string message)
{
    answer.warnings.push_back({.severity = Severity::Warning, .message = std::move(message)});
}

/// Once the device with the id `enough` is there, no driver that hangs is waited for.
std::vector<DriverStatus> load(const Host& host, const Survey& survey, const DeviceSetup& setup,
                               const std::string& enough)
{
    std::stop_source stop;
    return loadDrivers(host, survey, setup, stop.get_token(), [&](const std::vector<DriverStatus>& drivers) {
        if (findTarget(drivers, enough))
            stop.request_stop();
    });
}

std::vector<PlatformInfo> describeInFull(const DriverStatus& status,
                                         const std::function<bool(const DeviceInfo&)>& isWanted, bool isFull)
{
    std::vector<PlatformInfo> platforms;
    for (PlatformInfo platform : status.platforms) {
        if (std::erase_if(platform.devices, std::not_fn(isWanted)) > 0 && platform.devices.empty())
            continue;
        for (DeviceInfo& device : platform.devices)
            device = isFull ? withAllProperties({status.driver, device}) : device;
        platforms.push_back(std::move(platform));
    }
    return platforms;
}

} // namespace

bool needsSimulator(const Options& options)
{
    return options.findsNan || options.command == Options::Command::Check || options.command == Options::Command::Debug;
}

std::vector<DriverStatus> driversFor(const Options& options, Answer& answer)
{
    DeviceSetup setup;
    if (const Outcome outcome = attempt([&] { setup = loadSetup(); }); !outcome.ok())
        warn(answer, outcome.message);
    const Host* known = findNamed(setup.hosts, options.host);
    const Host host{options.host, options.worker.empty() && known ? known->worker : options.worker};
    if (!options.driver.empty())
        at("--driver", [&] { setup.add(AddedDriver{host.name, options.driver, options.driverEnvironment}); });

    const Survey survey = surveyHost(host);
    const bool needsAll = options.command == Options::Command::Devices || !options.partition.empty()
                       || needsSimulator(options) || options.command == Options::Command::Compare
                       || options.devices.size() > 1;
    answer.drivers = load(host, survey, setup, needsAll ? "" : options.device);
    answer.advice = adviceFor(survey, answer.drivers);
    if (targetsOf(answer.drivers).empty())
        refuse("{}{}", host.isRemote() ? host.name + ": " : "", noDeviceAdvice(answer.drivers));
    if (options.partition.empty())
        return answer.drivers;

    // The selector may name a sub-device that does not exist yet.
    const std::size_t colon = options.device.rfind(':');
    const std::string whole =
        options.device.substr(0, colon == std::string::npos ? colon : options.device.find('.', colon));
    const std::string id = chooseTarget(answer.drivers, whole).device.id;
    setup.partitions[id] = at("--partition", [&] { return parsePartition(options.partition); });
    answer.drivers = load(host, survey, setup, "");
    if (const std::string failure = chooseTarget(answer.drivers, id).device.partitionFailure; !failure.empty())
        refuse("--partition: {}", failure);
    return answer.drivers;
}

Target targetFor(const Options& options, Answer& answer)
{
    const std::vector<DriverStatus> drivers = driversFor(options, answer);
    // Check may be asked of a machine that has nothing but the simulator.
    const auto all = targetsOf(drivers);
    const bool hasOnlySimulator = all.size() == 1 && all.front().device.type == DeviceType::Simulator;
    Target target = hasOnlySimulator && options.device.empty() && !options.findsNan && needsSimulator(options)
                      ? all.front()
                      : chooseTarget(drivers, options.device);
    if (!options.partition.empty() && !target.device.parent)
        target = chooseTarget(drivers, target.device.id + ".0");
    answer.device = target.device;
    return target;
}

void listDevices(const Options& options, Answer& answer)
{
    checkOutputs(options, nullptr);
    std::vector<PlatformInfo> others;
    for (const std::string& file : options.otherExports)
        std::ranges::move(at("--with", [&] { return loadDeviceExport(file); }), std::back_inserter(others));

    const std::vector<DriverStatus> drivers = driversFor(options, answer);
    DeviceFilter filter{.keywords = options.keywords, .extensions = options.extensions};
    if (options.gpus)
        filter.types.push_back(DeviceType::Gpu);
    if (options.cpus)
        filter.types.push_back(DeviceType::Cpu);
    const std::string only = options.device.empty() ? "" : chooseTarget(drivers, options.device).device.id;
    const auto isWanted = [&](const DeviceInfo& device) {
        return filter.accepts(device) && (only.empty() || device.id == only || device.id.starts_with(only + "."));
    };
    const bool compares = options.showsDifferences || !others.empty();
    const bool isFull = options.json || options.allProperties || compares || !options.exportFile.empty();
    std::vector<std::future<std::vector<PlatformInfo>>> parts;
    for (const DriverStatus& status : drivers) {
        if (const DriverVerdict verdict = judge(status); verdict.isFault() && !options.showsDrivers)
            warn(answer, verdict.detail + ". " + verdict.fix);
        parts.push_back(std::async(std::launch::async, describeInFull, status, isWanted, isFull));
    }
    for (auto& part : parts)
        std::ranges::move(part.get(), std::back_inserter(answer.platforms));

    if (!options.exportFile.empty())
        at("--export", [&] { saveDeviceExport(options.exportFile, answer.platforms); });
    if (!compares)
        return;
    for (const auto* platforms : {&answer.platforms, &others}) {
        for (const PlatformInfo& platform : *platforms)
            std::ranges::copy_if(platform.devices, std::back_inserter(answer.compared),
                                 [&](const DeviceInfo& device) { return filter.accepts(device); });
    }
    if (answer.compared.size() < 2)
        refuse("A comparison takes two devices, and {} matches. {}", answer.compared.empty() ? "none" : "one",
               others.empty() ? "Add an export with --with." : "Loosen the filter.");
}

void measureCeilings(const Options& options, Answer& answer)
{
    const Target target = targetFor(options, answer);
    const ProgressLine progress(!options.json);
    const Outcome outcome = attempt([&] {
        answer.peaks =
            measurePeaks(target, {.timeout = ipc::Seconds(options.timeout),
                                  .onActivity = [&](const std::string& activity) { progress.show(activity); }});
    });
    progress.clear();
    if (!outcome.ok())
        throw Error(outcome);
    if (answer.peaks->isHostTimed)
        warn(answer, hostClockWarning(target.device.name));
    if (answer.peaks->wasBusy)
        warn(answer, std::string(Peaks::busyWarning));
    if (const Outcome kept = attempt([&] { rememberPeaks(target.device, *answer.peaks); }); !kept.ok())
        warn(answer, "The ceilings could not be remembered. " + kept.message);
}

} // namespace kiln::cli

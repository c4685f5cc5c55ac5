#include "app/cli/device_command.h"

#include "core/ipc/remote.h"

#include <cmath>

namespace kiln::cli {
namespace {

/// Once the device with the id `enough` is there, no driver that hangs is waited for.
std::vector<DriverStatus> loadUntil(const Host& host, const Survey& survey, const DeviceSetup& setup,
                                    const std::string& enough)
{
    std::stop_source stop;
    return loadDrivers(host, survey, setup, stop.get_token(), [&](const std::vector<DriverStatus>& drivers) {
        if (findTarget(drivers, enough))
            stop.request_stop();
    });
}

} // namespace

void DeviceCommand::declareDevice(Flags& flags, bool hasSelector)
{
    if (hasSelector)
        flags.add("--device", "SEL", m_selector, "An id from 'devices', gpu, cpu, or keywords tried in order (a,b)");
    flags.add("--timeout", "SECONDS", m_timeout, "The time limit for each build and run; 0 is none (default: 60)");
    const Flag& host = flags.add("--host", "USER@HOST", m_host.name, "Use another machine's devices, through ssh");
    flags.add("--worker", "PATH", m_host.worker, "The path of kiln-worker on that machine", {.needs = "--host"});
    flags.add("--driver", "LIBRARY", m_driver, "Also load this OpenCL driver", {.isInput = true});
    flags.add("--driver-env", "NAME=VALUE", m_driverEnvironment, "Set a variable for that driver alone",
              {.needs = "--driver"});
    flags.add("--partition", "HOW", m_partition,
              "Split the device, and use its first part: equally:N, counts:A,B or affinity:numa");
    flags.checks.emplace_back([this, &host] {
        if (host.isGiven) // An empty name must not stand for this machine.
            at("--host", [&] { ipc::checkHostName(m_host.name); });
        if (m_timeout < 0 || !std::isfinite(m_timeout))
            refuse("--timeout takes a number of seconds, or 0 for no limit.");
    });
}

void DeviceCommand::loadDevices(Need need)
{
    DeviceSetup setup;
    if (const Outcome outcome = attempt([&] { setup = loadSetup(); }); !outcome.ok())
        warn(outcome.message);
    if (const Host* known = findNamed(setup.hosts, m_host.name); known && m_host.worker.empty())
        m_host.worker = known->worker;
    if (!m_driver.empty())
        at("--driver", [&] { setup.add(AddedDriver{m_host.name, m_driver, m_driverEnvironment}); });

    const Survey survey = surveyHost(m_host);
    m_drivers = loadUntil(m_host, survey, setup, need == Need::OneDevice && m_partition.empty() ? m_selector : "");
    m_advice = adviceFor(survey, m_drivers);
    if (targetsOf(m_drivers).empty())
        refuse("{}{}", m_host.isRemote() ? m_host.name + ": " : "", noDeviceAdvice(m_drivers));
    if (m_partition.empty())
        return;

    // The selector may name a sub-device that does not exist yet.
    const std::size_t colon = m_selector.rfind(':');
    const std::string whole = m_selector.substr(0, colon == std::string::npos ? colon : m_selector.find('.', colon));
    const std::string id = chooseTarget(m_drivers, whole).device.id;
    setup.partitions[id] = at("--partition", [&] { return parsePartition(m_partition); });
    m_drivers = loadUntil(m_host, survey, setup, "");
    if (const std::string failure = chooseTarget(m_drivers, id).device.partitionFailure; !failure.empty())
        refuse("--partition: {}", failure);
}

Target DeviceCommand::chooseDevice(Need need)
{
    loadDevices(need);
    Target target = chooseTarget(m_drivers, m_selector);
    if (!m_partition.empty() && !target.device.parent)
        target = chooseTarget(m_drivers, target.device.id + ".0");
    m_device = target.device;
    return target;
}

std::vector<DriverStatus> DeviceCommand::localDrivers() const
{
    if (!m_host.isRemote())
        return m_drivers;
    DeviceSetup setup;
    std::vector<DriverStatus> drivers;
    attempt([&] { setup = loadSetup(); });
    attempt([&] { drivers = loadUntil({}, surveyHost({}), setup, ""); });
    return drivers;
}

Control DeviceCommand::control()
{
    return {.timeout = ipc::Seconds(m_timeout),
            .onActivity = [this](const std::string& activity) { showProgress(activity); }};
}

} // namespace kiln::cli

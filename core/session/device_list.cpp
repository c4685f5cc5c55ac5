#include "core/session/device_list.h"

namespace kiln {
namespace {

void keepUntilAnswered(std::vector<DriverStatus>& now, const std::vector<DriverStatus>& before)
{
    for (DriverStatus& status : now) {
        for (const DriverStatus& old : before) {
            if (!status.outcome && !old.platforms.empty() && old.driver->name() == status.driver->name())
                status = old;
        }
    }
}

} // namespace

void DeviceList::scan()
{
    DeviceSetup setup;
    m_setupProblem = attempt([&] { setup = loadSetup(); }).message;
    follow(std::move(setup), std::nullopt);
}

void DeviceList::editSetup(const std::string& host, const std::function<void(DeviceSetup&)>& change)
{
    DeviceSetup setup = loadSetup(); // another window may have changed it
    change(setup);
    saveSetup(setup);
    m_setupProblem.clear();
    follow(std::move(setup), host);
}

void DeviceList::follow(DeviceSetup setup, const std::optional<std::string>& only)
{
    m_setup = std::move(setup);
    std::vector<Host> hosts = m_setup.hosts;
    hosts.insert(hosts.begin(), Host());
    const std::vector<Machine> before = std::exchange(m_machines, {});
    for (const Host& host : hosts) {
        const auto known = std::ranges::find(before, host, &Machine::host);
        Machine& machine = m_machines.emplace_back(known == before.end() ? Machine{host} : *known);
        if (known == before.end() || only.value_or(host.name) == host.name)
            scanMachine(machine);
    }
    std::erase_if(m_scanners,
                  [&](const auto& entry) { return std::ranges::count(hosts, entry.first, &Host::name) == 0; });
    update();
    emit changed();
}

void DeviceList::scanMachine(Machine& machine)
{
    machine.isScanning = true;
    const Host host = machine.host;
    const auto change = [this, host](const std::function<void(Machine&)>& edit) {
        edit(*std::ranges::find(m_machines, host, &Machine::host));
        update();
        emit changed();
    };
    const auto onSurvey = [change](const Survey& survey) {
        change([&](Machine& target) {
            target.survey = survey;
            target.failure.clear();
        });
    };
    const auto onDrivers = [change](std::vector<DriverStatus> drivers) {
        change([&](Machine& target) {
            keepUntilAnswered(drivers, target.drivers);
            target.drivers = std::move(drivers);
        });
    };
    const auto work = [=, setup = m_setup](const TaskContext& task) {
        const Survey survey = surveyHost(host, task.stop());
        task.onUiThread(onSurvey)(survey);
        return loadDrivers(host, survey, setup, task.stop(), task.onUiThread(onDrivers));
    };
    Scanner& scanner = m_scanners[host.name];
    scanner.task = scanner.runner.run(work, [change](std::vector<DriverStatus> drivers, const Outcome& outcome) {
        change([&](Machine& target) {
            target.isScanning = false;
            target.failure = outcome.message;
            target.drivers = std::move(drivers);
        });
    });
}

bool DeviceList::isScanning() const
{
    return std::ranges::any_of(m_machines, &Machine::isScanning);
}

const Machine& DeviceList::machineOfChoice() const
{
    const std::string host = m_choice.substr(0, m_choice.find('/') == std::string::npos ? 0 : m_choice.rfind('/'));
    const auto found = std::ranges::find(m_machines, host, [](const Machine& machine) { return machine.host.name; });
    return found == m_machines.end() ? m_machines.at(0) : *found;
}

bool DeviceList::isWorthWaiting() const
{
    return machineOfChoice().isScanning && (!m_current || (!m_choice.empty() && m_current->device.id != m_choice));
}

void DeviceList::reconnect()
{
    if (const Machine& machine = machineOfChoice(); !m_current && machine.host.isRemote() && !machine.isScanning)
        follow(m_setup, std::string(machine.host.name));
}

std::string DeviceList::advice() const
{
    if (const Machine& machine = machineOfChoice(); machine.host.isRemote())
        return fmt::format("The chosen device, {}, is not available. {}Run again to retry, or choose another device.",
                           m_choice, machine.failure.empty() ? "" : machine.failure + " ");
    const Machine& local = m_machines.at(0);
    return (local.failure.empty() ? noDeviceAdvice(local.drivers) : local.failure)
         + (targetsOf(m_drivers).size() > targetsOf(local.drivers).size()
                ? "\nA device on another host runs only when you choose it."
                : "");
}

void DeviceList::choose(const std::string& id)
{
    m_choice = id;
    update();
}

void DeviceList::update()
{
    m_drivers.clear();
    for (const Machine& machine : m_machines)
        m_drivers.insert(m_drivers.end(), machine.drivers.begin(), machine.drivers.end());
    const std::optional<Target> before = std::exchange(m_current, findTarget(m_drivers, m_choice));
    if (!m_current && !machineOfChoice().host.isRemote())
        attempt([&] { m_current = chooseTarget(m_machines.at(0).drivers, ""); });
    const auto idOf = [](const std::optional<Target>& target) { return target ? target->device.id : ""; };
    if (idOf(before) != idOf(m_current))
        emit currentChanged();
}

} // namespace kiln

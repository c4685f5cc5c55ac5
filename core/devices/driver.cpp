#include "core/devices/driver.h"

#include "core/devices/macro_cache.h"
#include "core/devices/repaired_build.h"
#include "core/ipc/remote.h"
#include "core/model/text.h"

#include <charconv>
#include <set>
#include <thread>
#include <utility>

namespace kiln {
namespace {

/// "/usr/lib/libnvidia-opencl.so.1" gives "nvidia"; a name that is taken gets a number.
std::string shortName(const std::string& library, const std::vector<DriverStatus>& others)
{
    std::string base = lowerCase(std::filesystem::path(library).filename().string());
    base.erase(0, base.starts_with("lib") ? 3 : 0);
    base = base.substr(0, base.find_first_of(".-_,: /", 1));
    std::string name = base;
    const auto isTaken = [&](const DriverStatus& other) { return other.driver->name() == name; };
    for (int number = 2; std::ranges::any_of(others, isTaken); ++number)
        name = fmt::format("{}-{}", base, number);
    return name;
}

/// One library is often registered twice, by its path and by its name. The first registration stands,
/// and one that the user added counts as another driver.
std::vector<DriverStatus> distinctDrivers(std::vector<DriverStatus> statuses)
{
    std::set<std::string> seen;
    std::erase_if(statuses, [&](const DriverStatus& status) {
        return !status.platforms.empty() && status.driver->info().origin != DriverInfo::added
            && !seen.insert(status.platforms.front().library).second;
    });
    return statuses;
}

} // namespace

Driver::Driver(Host host, DriverInfo info, std::string name, DeviceSetup setup)
    : m_host(std::move(host))
    , m_info(std::move(info))
    , m_name(std::move(name))
    , m_setup(std::move(setup))
    , m_macros(std::make_shared<MacroCache>())
    , m_worker(ipc::workerCommand(m_host, m_info.environment), m_host.name)
{
    for (const auto& [id, partition] : m_setup.partitions) {
        std::uint32_t index = 0;
        const char* end = id.data() + id.size();
        if (id.starts_with(idPrefix()) && std::from_chars(id.data() + idPrefix().size(), end, index).ptr == end)
            m_partitions[index] = partition;
    }
}

std::string Driver::idPrefix() const
{
    return (m_host.isRemote() ? m_host.name + "/" : "") + m_name + ":";
}

std::shared_ptr<Driver> Driver::clone() const
{
    auto other = std::make_shared<Driver>(m_host, m_info, m_name, m_setup);
    other->m_macros = m_macros;
    return other;
}

void Driver::restartIfMarked()
{
    if (std::exchange(m_needsRestart, false))
        m_worker.kill();
}

const std::vector<Property>& Driver::costlyProperties(std::uint32_t device, const std::stop_token& stop)
{
    if (!m_costlyProperties.contains(device)) {
        std::vector<Property> properties = ask(ipc::GetProperties{device}, {stop, loadTimeout}).properties;
        m_costlyProperties[device] = std::move(properties);
    }
    return m_costlyProperties.at(device);
}

std::vector<PlatformInfo> Driver::load(const std::stop_token& stop)
{
    ++m_loads;
    std::vector<PlatformInfo> platforms;
    Outcome outcome = attempt([&] {
        platforms = m_worker.ask(ipc::LoadDriver{m_info.library, m_partitions}, {stop, loadTimeout}).platforms;
    });
    if (!outcome.ok() || platforms.empty())
        m_worker.kill();
    if (!outcome.ok()) {
        if (outcome.status != Status::Stopped && outcome.status != Status::Disconnected)
            outcome.message = fmt::format("The driver {} {}: {}", m_info.library,
                                          outcome.status == Status::Crashed   ? "crashed while loading"
                                          : outcome.status == Status::Timeout ? "hung while loading"
                                                                              : "could not be loaded",
                                          outcome.message);
        throw Error(outcome);
    }
    std::map<std::uint32_t, int> parts;
    for (PlatformInfo& platform : platforms) {
        for (DeviceInfo& device : platform.devices) {
            device.host = m_host.name;
            device.id = idPrefix()
                      + (device.parent ? fmt::format("{}.{}", *device.parent, parts[*device.parent]++)
                                       : std::to_string(device.index));
        }
    }
    return platforms;
}

std::shared_ptr<const BuiltProgram> Driver::build(std::uint32_t device, const std::string& name,
                                                  const BuildUnits& units, const ipc::CallOptions& options)
{
    restartIfMarked();
    if (auto known = recall(device, name, units); known && m_programs.at({device, name}).load == m_loads
                                                  && m_worker.isRunning()
                                                  && (hasRepairs(known->units) || !hasRepairs(units)))
        return known;
    const auto send = [&](const BuildUnits& sent) { return ask(ipc::Build{device, name, sent}, options); };
    auto built = std::make_shared<const BuiltProgram>(BuiltProgram{name, units, buildRepaired(units, send)});
    if (built->result.succeeded) {
        const std::scoped_lock lock(m_mutex);
        m_programs[{device, name}] = {built, m_loads};
    }
    return built;
}

std::shared_ptr<const BuiltProgram> Driver::recall(std::uint32_t device, const std::string& name,
                                                   const BuildUnits& units) const
{
    const std::scoped_lock lock(m_mutex);
    const auto known = m_programs.find({device, name});
    return known != m_programs.end() && known->second.program->units == units ? known->second.program : nullptr;
}

Survey surveyHost(const Host& host, const std::stop_token& stop)
{
    Survey survey;
    const Outcome outcome = attempt([&] {
        survey = ipc::Child(ipc::workerCommand(host), host.name).ask(ipc::FindDrivers{}, {stop, loadTimeout});
    });
    if (outcome.status == Status::Disconnected)
        refuse("{}", outcome.message);
    if (host.isRemote() && (outcome.status == Status::Crashed || outcome.status == Status::Timeout))
        refuse("kiln-worker does not answer on {0} ({1}). Check that \"ssh {0} {2} --version\" works.", host.name,
               outcome.message, host.worker.empty() ? "kiln-worker" : host.worker);
    if (outcome.status == Status::Crashed)
        refuse("kiln-worker does not start ({}). It needs an OpenCL loader: install ocl-icd-libopencl1 and "
               "pocl-opencl-icd.",
               outcome.message);
    if (!outcome.ok())
        throw Error(outcome);
    return survey;
}

std::vector<DriverStatus> loadDrivers(const Host& host, const Survey& survey, const DeviceSetup& setup,
                                      const std::stop_token& stop,
                                      const std::function<void(const std::vector<DriverStatus>&)>& onChange)
{
    std::vector<DriverInfo> found = survey.drivers;
    for (const AddedDriver& added : setup.drivers) {
        if (added.host == host.name)
            found.push_back({added.library, std::string(DriverInfo::added), added.environment});
    }
    std::vector<DriverStatus> statuses;
    statuses.reserve(found.size());
    for (const DriverInfo& info : found)
        statuses.push_back({std::make_shared<Driver>(host, info, shortName(info.library, statuses), setup)});
    if (onChange)
        onChange(statuses);

    std::mutex mutex;
    std::vector<std::jthread> loaders;
    loaders.reserve(statuses.size());
    for (DriverStatus& status : statuses) {
        loaders.emplace_back([&] {
            std::vector<PlatformInfo> platforms;
            Outcome outcome = attempt([&] { platforms = status.driver->load(stop); });
            const std::scoped_lock lock(mutex);
            status.platforms = std::move(platforms);
            status.outcome = std::move(outcome);
            if (onChange)
                onChange(distinctDrivers(statuses));
        });
    }
    loaders.clear();
    return distinctDrivers(std::move(statuses));
}

} // namespace kiln

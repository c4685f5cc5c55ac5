#include "core/session/driver.h"

#include "core/model/text.h"

#include <set>
#include <thread>

namespace kiln {
namespace {

// Waking several idle GPUs takes seconds.
constexpr ipc::Seconds loadTimeout{15};

std::vector<std::string> workerCommand()
{
    return {ipc::helperPath("kiln-worker")};
}

/// "/usr/lib/libnvidia-opencl.so.1" gives "nvidia"; a name that is taken gets a number.
std::string shortName(const std::string& library, const std::vector<DriverStatus>& others)
{
    std::string base = lowerCase(std::filesystem::path(library).filename().string());
    base.erase(0, base.starts_with("lib") ? 3 : 0);
    base = base.substr(0, base.find_first_of(".-_,: ", 1));
    std::string name = base;
    const auto isTaken = [&](const DriverStatus& other) { return other.driver->name() == name; };
    for (int number = 2; std::ranges::any_of(others, isTaken); ++number)
        name = fmt::format("{}-{}", base, number);
    return name;
}

/// One library is often registered twice, by its path and by its name. The first registration stands.
std::vector<DriverStatus> withoutRepeats(std::vector<DriverStatus> statuses)
{
    std::set<std::string> seen;
    std::erase_if(statuses, [&](const DriverStatus& status) {
        return !status.platforms.empty() && !seen.insert(status.platforms.front().library).second;
    });
    return statuses;
}

} // namespace

Driver::Driver(DriverInfo info, std::string name)
    : m_info(std::move(info))
    , m_name(std::move(name))
    , m_worker(workerCommand())
{
}

std::vector<PlatformInfo> Driver::load(const std::stop_token& stop)
{
    ++m_loads;
    std::vector<PlatformInfo> platforms;
    Outcome outcome = attempt([&] {
        platforms = m_worker.ask(ipc::LoadDriver{m_info.library}, {stop, loadTimeout}).platforms;
    });
    if (!outcome.ok() || platforms.empty())
        m_worker.kill();
    if (!outcome.ok()) {
        if (outcome.status != Status::Stopped)
            outcome.message = fmt::format("The driver {} {}: {}", m_info.library,
                                          outcome.status == Status::Crashed   ? "crashed while loading"
                                          : outcome.status == Status::Timeout ? "hung while loading"
                                                                              : "could not be loaded",
                                          outcome.message);
        throw Error(outcome);
    }
    for (PlatformInfo& platform : platforms) {
        for (DeviceInfo& device : platform.devices)
            device.id = fmt::format("{}:{}", m_name, device.index);
    }
    return platforms;
}

std::shared_ptr<const BuiltProgram> Driver::build(std::uint32_t device, const std::string& name,
                                                  const BuildUnits& units, const ipc::CallOptions& options)
{
    if (auto known = recall(device, name, units);
        known && m_programs.at({device, name}).load == m_loads && m_worker.isRunning())
        return known;
    auto built =
        std::make_shared<const BuiltProgram>(BuiltProgram{name, units, ask(ipc::Build{device, name, units}, options)});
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

std::vector<DriverStatus> loadDrivers(const std::stop_token& stop,
                                      const std::function<void(const std::vector<DriverStatus>&)>& onChange)
{
    std::vector<DriverInfo> found;
    Outcome search = attempt([&] {
        found = ipc::Child(workerCommand()).ask(ipc::FindDrivers{}, {stop, loadTimeout}).drivers;
    });
    if (search.status == Status::Crashed)
        refuse("kiln-worker does not start ({}). It needs an OpenCL loader: install ocl-icd-libopencl1 and "
               "pocl-opencl-icd.",
               search.message);
    if (!search.ok())
        throw Error(std::move(search));

    std::vector<DriverStatus> statuses;
    statuses.reserve(found.size());
    for (const DriverInfo& info : found)
        statuses.push_back({std::make_shared<Driver>(info, shortName(info.library, statuses))});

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
                onChange(withoutRepeats(statuses));
        });
    }
    loaders.clear();
    return withoutRepeats(std::move(statuses));
}

} // namespace kiln

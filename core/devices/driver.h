#pragma once

#include "core/devices/setup.h"
#include "core/ipc/child.h"

#include <map>
#include <memory>
#include <mutex>

namespace kiln {

/// Waking several idle GPUs takes seconds.
constexpr ipc::Seconds loadTimeout{15};

/// A built program, with the inputs that it was built from.
struct BuiltProgram
{
    std::string name;
    BuildUnits units;
    DriverBuild result;

    bool hasSource() const
    {
        return std::ranges::all_of(units, [](const BuildUnit& unit) { return unit.form == BuildUnit::Form::Source; });
    }
};

class MacroCache;

/// One OpenCL driver and the worker that holds it. Calls block, and come from one thread at a time.
class Driver
{
public:
    /// The driver uses only those of the setup's partitions that apply to its own devices.
    Driver(Host host, DriverInfo info, std::string name, DeviceSetup setup);

    const Host& host() const { return m_host; }
    const DriverInfo& info() const { return m_info; }
    /// The setup that the driver was loaded with, which also lists the other drivers.
    const DeviceSetup& setup() const { return m_setup; }
    /// The name that appears in the driver's device ids, after any host: "pocl", "nvidia".
    const std::string& name() const { return m_name; }

    /// Returns the same driver with a separate worker, which starts on the first request.
    std::shared_ptr<Driver> clone() const;
    /// Call this when a kernel has written outside a buffer, perhaps over the driver's own memory. The worker still
    /// serves its data, but is replaced before it builds or runs anything else.
    void markForRestart() { m_needsRestart = true; }

    /// Starts the worker and loads the driver in it.
    std::vector<PlatformInfo> load(const std::stop_token& stop);

    /// Sends a request to the worker. If the worker has ended, it first starts a new one and loads the driver again.
    template<typename Request>
    typename Request::Reply ask(Request request, const ipc::CallOptions& options = {})
    {
        if constexpr (std::is_same_v<Request, ipc::KeepArrays> || std::is_same_v<Request, ipc::MeasurePeaks>
                      || std::is_same_v<Request, ipc::RunProbe>)
            restartIfMarked(); // each run begins with one of these requests
        if (!m_worker.isRunning())
            load(options.stop);
        return m_worker.ask(std::move(request), options);
    }

    /// Returns the properties that are too slow for load() to query. The worker is asked once for each device.
    const std::vector<Property>& costlyProperties(std::uint32_t device, const std::stop_token& stop);

    /// The cache is shared with the driver's clones, and any thread may use it at any time.
    MacroCache& macros() const { return *m_macros; }

    /// Builds a program. It sends no request if the worker already holds the same program.
    std::shared_ptr<const BuiltProgram> build(std::uint32_t device, const std::string& name, const BuildUnits& units,
                                              const ipc::CallOptions& options);
    /// The last build that succeeded under this name, if it was of these units. Any thread may ask, at any time.
    std::shared_ptr<const BuiltProgram> recall(std::uint32_t device, const std::string& name,
                                               const BuildUnits& units) const;

private:
    struct Known
    {
        std::shared_ptr<const BuiltProgram> program;
        std::uint64_t load = 0; ///< identifies the worker that holds the program
    };

    std::string idPrefix() const;
    void restartIfMarked();

    Host m_host;
    DriverInfo m_info;
    std::string m_name;
    DeviceSetup m_setup;
    std::map<std::uint32_t, Partition> m_partitions;
    std::map<std::uint32_t, std::vector<Property>> m_costlyProperties;
    std::shared_ptr<MacroCache> m_macros;
    ipc::Child m_worker;
    bool m_needsRestart = false;
    std::uint64_t m_loads = 0;
    mutable std::mutex m_mutex; ///< guards changes to m_programs against recall()
    std::map<std::pair<std::uint32_t, std::string>, Known> m_programs;
};

/// The result of loading a driver.
struct DriverStatus
{
    std::shared_ptr<Driver> driver;
    std::optional<Outcome> outcome; ///< absent while it is loading
    std::vector<PlatformInfo> platforms;

    /// Whether this is a driver that Kiln only probed for, and that is not installed on this machine.
    bool isAbsent() const
    {
        return driver->info().origin.empty() && platforms.empty()
            && (!outcome || outcome->message.find(driver->info().library + ": cannot open") != std::string::npos);
    }
};

/// Throws an Error if the host cannot be reached or has no compatible worker.
Survey surveyHost(const Host& host, const std::stop_token& stop = {});

/// Loads the survey's drivers and those added to the host in parallel, each in its own worker. `onChange` is called as
/// each one answers, from another thread but never concurrently, so that a driver that hangs delays no other.
std::vector<DriverStatus> loadDrivers(const Host& host = {}, const Survey& survey = surveyHost({}),
                                      const DeviceSetup& setup = {}, const std::stop_token& stop = {},
                                      const std::function<void(const std::vector<DriverStatus>&)>& onChange = {});

} // namespace kiln

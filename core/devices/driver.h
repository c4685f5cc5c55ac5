#pragma once

#include "core/devices/setup.h"
#include "core/ipc/child.h"

#include <map>
#include <memory>
#include <mutex>

namespace kiln {

/// Waking several idle GPUs takes seconds.
constexpr ipc::Seconds loadTimeout{15};

/// A build, with what went into it.
struct BuiltProgram
{
    std::string name;
    BuildUnits units;
    DriverBuild result;
};

class MacroCache;

/// One OpenCL driver and the worker that holds it. Calls block, and come from one thread at a time.
class Driver
{
public:
    /// Of the setup's partitions, it takes its own.
    Driver(Host host, DriverInfo info, std::string name, DeviceSetup setup);

    const Host& host() const { return m_host; }
    const DriverInfo& info() const { return m_info; }
    /// The one that it was loaded with, which also tells what other drivers there are.
    const DeviceSetup& setup() const { return m_setup; }
    /// "pocl", "nvidia": in its devices' ids, after any host.
    const std::string& name() const { return m_name; }

    /// The same driver for another worker, which starts with its first request.
    std::shared_ptr<Driver> clone(std::optional<SimulatorSetup> simulator = {}) const;
    /// A kernel has written outside a buffer, perhaps over the driver's own memory. The worker still shows its data,
    /// and is replaced before it builds or runs anything.
    void markForRestart() { m_needsRestart = true; }

    /// Starts the worker and loads the driver in it.
    std::vector<PlatformInfo> load(const std::stop_token& stop);

    /// Loads the driver again first if the last worker is gone.
    template<typename Request>
    typename Request::Reply ask(Request request, const ipc::CallOptions& options = {})
    {
        if constexpr (std::is_same_v<Request, ipc::KeepArrays> || std::is_same_v<Request, ipc::MeasurePeaks>
                      || std::is_same_v<Request, ipc::RunProbe>)
            restartIfMarked(); // a run begins with the first
        if (!m_worker.isRunning())
            load(options.stop);
        return m_worker.ask(std::move(request), options);
    }

    /// Those that a first answer leaves out. It asks once for each device.
    const std::vector<Property>& costlyProperties(std::uint32_t device, const std::stop_token& stop);

    /// It is shared with the driver's twins, and any thread may use it at any time.
    MacroCache& macros() const { return *m_macros; }

    /// Costs no message if the worker holds this very program already.
    std::shared_ptr<const BuiltProgram> build(std::uint32_t device, const std::string& name, const BuildUnits& units,
                                              const ipc::CallOptions& options);
    /// The last build that succeeded under this name, if it was of these units. Any thread may ask, at any time.
    std::shared_ptr<const BuiltProgram> recall(std::uint32_t device, const std::string& name,
                                               const BuildUnits& units) const;

private:
    struct Known
    {
        std::shared_ptr<const BuiltProgram> program;
        std::uint64_t load = 0; ///< which worker holds it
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
    std::optional<SimulatorSetup> m_simulator;
    ipc::Child m_worker;
    bool m_needsRestart = false;
    std::uint64_t m_loads = 0;
    mutable std::mutex m_mutex; ///< guards changes to m_programs against recall()
    std::map<std::pair<std::uint32_t, std::string>, Known> m_programs;
};

/// What came of loading a driver.
struct DriverStatus
{
    std::shared_ptr<Driver> driver;
    std::optional<Outcome> outcome; ///< absent while it is loading
    std::vector<PlatformInfo> platforms;

    /// A driver that Kiln only looked for, and that is not on this machine.
    bool isAbsent() const
    {
        return driver->info().origin.empty() && platforms.empty()
            && (!outcome || outcome->message.find(driver->info().library + ": cannot open") != std::string::npos);
    }
};

/// A host that cannot be reached, or has no fitting worker, is an Error.
Survey surveyHost(const Host& host, const std::stop_token& stop = {});

/// Loads the survey's drivers and those added to the host, each in a worker of its own and all at once. `onChange` is
/// called from other threads, one at a time, as they answer, so that a driver that hangs holds up no other.
std::vector<DriverStatus> loadDrivers(const Host& host = {}, const Survey& survey = surveyHost({}),
                                      const DeviceSetup& setup = {}, const std::stop_token& stop = {},
                                      const std::function<void(const std::vector<DriverStatus>&)>& onChange = {});

} // namespace kiln

#pragma once

#include "core/ipc/child.h"

#include <map>
#include <memory>
#include <mutex>

namespace kiln {

/// A build, with what went into it.
struct BuiltProgram
{
    std::string name;
    BuildUnits units;
    DriverBuild result;
};

/// One OpenCL driver and the worker that holds it. Calls block, and come from one thread at a time.
class Driver
{
public:
    Driver(DriverInfo info, std::string name);

    const DriverInfo& info() const { return m_info; }
    /// "pocl", "nvidia": the first part of its devices' ids.
    const std::string& name() const { return m_name; }

    /// Starts the worker and loads the driver in it.
    std::vector<PlatformInfo> load(const std::stop_token& stop);

    /// Loads the driver again first if the last worker is gone.
    template<typename Request>
    typename Request::Reply ask(Request request, const ipc::CallOptions& options = {})
    {
        if (!m_worker.isRunning())
            load(options.stop);
        return m_worker.ask(std::move(request), options);
    }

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

    DriverInfo m_info;
    std::string m_name;
    ipc::Child m_worker;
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
    bool isAbsent() const { return driver->info().origin.empty() && platforms.empty(); }
};

/// Finds the drivers and loads each in a worker of its own, all at once. `onChange` is called from other threads, one
/// at a time, as they answer, so that a driver that hangs holds up no other.
std::vector<DriverStatus> loadDrivers(const std::stop_token& stop = {},
                                      const std::function<void(const std::vector<DriverStatus>&)>& onChange = {});

} // namespace kiln

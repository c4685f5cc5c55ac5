#pragma once

#include "core/engine/launcher.h"
#include "core/engine/simulation/console.h"
#include "core/engine/simulation/debugger.h"
#include "core/engine/simulation/finding_set.h"
#include "core/engine/simulation/oclgrind_log.h"
#include "core/model/plan_walker.h"
#include "core/model/stepping.h"

#include <chrono>
#include <mutex>

namespace kiln {

/// Sets Oclgrind up for one task, and follows one stepped run on it.
class Simulator
{
public:
    /// Construct the simulator before the driver is loaded.
    Simulator(const SimulatorSetup& setup, std::function<void(const SimulationProgress&)> onProgress);

    /// Call this before the first context is made. It does nothing if there is no plugin for this Oclgrind version.
    void loadPlugin(const std::string& driverVersion);

    /// Call this once the buffers have their initial contents. All arguments must outlive the run.
    void begin(const DeviceState& device, const StepSetup& setup, std::span<const ResidentBuffer> buffers,
               const Launcher& launcher);
    void debug(const DebugCommand& first, Debugger::AwaitCommand awaitCommand);
    void before(const Command& command);
    void after(const Command& command);
    void report(StopReport& stopReport) const;

private:
    void findAddresses();
    void renewShadow(std::uint32_t position) const;
    std::uint64_t simulatedItems(const LaunchValues& values) const;
    std::string describeLine(const SimulatorReport& report) const;
    void takeReport(const std::string& text);
    void takeWatchedStore(const Site& origin, const Site& store);
    void notify(bool isUrgent);

    const SimulatorSetup m_setup;
    const std::function<void(const SimulationProgress&)> m_onProgress;
    Console m_console;
    plugin_api::Entry m_plugin = nullptr;

    const DeviceState* m_device = nullptr;
    const StepSetup* m_steps = nullptr;
    std::span<const ResidentBuffer> m_buffers;
    const Launcher* m_launcher = nullptr;
    std::vector<std::uint64_t> m_addresses; ///< by position; 0 for an image
    SimulatedLaunch m_launch;
    std::optional<Debugger> m_debugger;
    std::vector<KernelCounts> m_counts;
    StepInstance m_lastLaunch;

    std::mutex m_mutex; ///< guards the rest while a launch runs
    FindingSet m_findings;
    std::string m_failure;
    std::set<std::string> m_cutShort; ///< the kernels whose launches were aborted
    std::set<std::string> m_passedOver; ///< lines
    double m_items = 0, m_itemsDone = 0, m_itemsBefore = 0; ///< in all, so far, and before this launch
    std::chrono::steady_clock::time_point m_notified;
};

} // namespace kiln

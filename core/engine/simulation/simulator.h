#pragma once

#include "core/engine/launcher.h"
#include "core/engine/simulation/console.h"
#include "core/engine/simulation/debugger.h"
#include "core/engine/simulation/oclgrind_log.h"
#include "core/model/plan_walker.h"
#include "core/model/stepping.h"

#include <chrono>

namespace kiln {

/// Sets Oclgrind up for the debugger, and follows one stepped run on it.
class Simulator
{
public:
    /// Construct the simulator before the driver is loaded.
    Simulator(const SimulatorSetup& setup, std::function<void(const StepProgress&)> onProgress);

    /// Call this before the first context is made. It throws if there is no plugin for this Oclgrind version.
    void loadPlugin(const std::string& driverVersion);

    /// Call this once the buffers have their initial contents. All arguments must outlive the run.
    void begin(const DeviceState& device, const StepSetup& setup, std::span<const ResidentBuffer> buffers,
               const Launcher& launcher);
    void debug(const DebugCommand& first, Debugger::AwaitCommand awaitCommand);
    void before(const Command& command);
    void after(const Command& command);

private:
    void findAddresses();
    std::uint64_t simulatedItems(const LaunchValues& values) const;
    std::string describeLine(const SimulatorReport& report) const;
    void takeReport(const std::string& text);
    void notify();

    const SimulatorSetup m_setup;
    const std::function<void(const StepProgress&)> m_onProgress;
    Console m_console;
    plugin_api::Entry m_plugin = nullptr;

    const DeviceState* m_device = nullptr;
    const StepSetup* m_steps = nullptr;
    std::span<const ResidentBuffer> m_buffers;
    const Launcher* m_launcher = nullptr;
    std::vector<std::uint64_t> m_addresses; ///< by position; 0 for an image
    SimulatedLaunch m_launch;
    std::optional<Debugger> m_debugger;
    StepInstance m_lastLaunch;
    std::string m_failure;
    double m_items = 0, m_itemsDone = 0, m_itemsBefore = 0; ///< in all, so far, and before this launch
    std::chrono::steady_clock::time_point m_notified;
};

} // namespace kiln

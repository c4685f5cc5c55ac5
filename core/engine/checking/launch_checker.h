#pragma once

#include "core/engine/checking/counter_totals.h"
#include "core/engine/checking/fault_log.h"
#include "core/engine/checking/finding_set.h"
#include "core/engine/checking/launch_observer.h"
#include "core/engine/launcher.h"

#include <chrono>

namespace kiln {

/// Follows one pass of a stepped run of instrumented kernels: gives them their added arguments, and reads their log.
class LaunchChecker
{
public:
    /// `setup` must have `instrumented`. All references must outlive this. `observer` is null for Check and for
    /// the origin of a NaN.
    LaunchChecker(const DeviceState& device, const StepSetup& setup, std::span<const ResidentBuffer> buffers,
                  Launcher& launcher, std::unique_ptr<LaunchObserver> observer,
                  std::function<void(const StepProgress&)> onProgress);

    void before(const Command& command);
    /// `events` end with the command's.
    void after(std::span<const Event> events);
    /// At the end of the run, this also frees the shadow.
    void report(StopReport& stopReport);

private:
    void clear(cl::Memory& memory, std::uint64_t words);
    std::uint64_t firstWord(const BoundRegion& region) const;
    HookArguments prepareShadow(const CheckedLaunch& launch);
    void setArguments(const cl::Kernel& kernel, cl_uint first) const;
    void takeFaults(const std::vector<Fault>& faults);

    const DeviceState& m_device;
    const Plan& m_plan;
    const InstrumentedRun& m_run;
    std::span<const ResidentBuffer> m_buffers;
    Launcher& m_launcher;
    const std::function<void(const StepProgress&)> m_onProgress;
    const std::uint64_t m_windowWords; ///< the share of the shadow that one pass covers
    const std::uint64_t m_commands;

    FaultLog m_log;
    cl::Memory m_shadow, m_records, m_shared;
    CounterTotals m_counters;
    const std::unique_ptr<LaunchObserver> m_observer;
    const cl::Memory* m_totals = nullptr;
    LaunchValues m_values;
    std::optional<CheckedLaunch> m_launch; ///< the one under way
    HookArguments m_hooks;
    std::vector<cl::Event> m_clearings;

    FindingSet m_findings;
    std::vector<std::string> m_gaps;
    std::uint32_t m_passes = 1;
    std::uint64_t m_done = 0;
    std::int64_t m_deviceTime = 0;
    std::chrono::steady_clock::time_point m_notified = std::chrono::steady_clock::now();
};

} // namespace kiln

#pragma once

#include "core/engine/execution.h"
#include "core/engine/scanner.h"
#include "core/model/peaks.h"
#include "core/model/replay.h"
#include "core/model/trial.h"

namespace kiln {

class Stepper;
class TrialBench;

/// One driver's devices, and all that is resident on them. There is one in a worker.
class Engine
{
public:
    Engine();
    ~Engine();

    /// `partitions` are by device index. Their sub-devices are numbered after all whole devices.
    std::vector<PlatformInfo> load(const std::string& library, const std::map<std::uint32_t, Partition>& partitions);

    DriverBuild build(std::uint32_t device, const std::string& name, const BuildUnits& units);
    std::string binary(std::uint32_t device, const std::string& name);
    /// Runs one work-item of a kernel that fills `count` ulongs. Nothing resident changes.
    std::vector<std::uint64_t> probe(std::uint32_t device, const BuildUnits& units, const std::string& kernel,
                                     std::uint64_t count);
    ImageFormats imageFormats(std::uint32_t device);
    std::vector<Property> costlyProperties(std::uint32_t device);
    /// Empty until the device has been used.
    std::vector<LiveObject> liveObjects(std::uint32_t device) const;
    Peaks peaks(std::uint32_t device, const std::function<void(const PeakProgress&)>& onProgress);

    /// Drops all arrays but these, and returns those of them that are missing.
    std::vector<std::string> keepArrays(const std::vector<std::string>& keys);
    void appendToArray(const std::string& key, std::uint64_t totalBytes, std::span<const std::byte> bytes);
    void mapArray(const std::string& key, const std::string& path);

    RunResult run(std::uint32_t device, std::uint64_t id, const Plan& plan, const ExecutionOptions& options);
    TrialResult runTrial(std::uint32_t device, const Trial& trial, const ProgressCallback& onProgress);

    /// The local sizes that the driver chooses for these global sizes.
    std::vector<Shape> chosenLocalSizes(std::uint32_t device, const std::vector<Shape>& globalSizes);

    /// Starts a run that goes on by the calls below, until the next run or a build of one of its programs.
    void beginSteps(std::uint32_t device, std::uint64_t id, StepSetup setup, ProgressCallback onProgress,
                    std::function<void(const StepProgress&)> onFindings);
    StopReport advance(const StopCondition& condition);
    RunResult steppedResult(bool wantsEvents);
    RunResult seek(std::uint64_t position, std::uint64_t id, bool dropsProbes);
    TraceRecord trace(const ReplayedLaunch& launch, const TraceRequest& request);
    ProbeResult probeLaunch(const ReplayedLaunch& launch, const ProbeRequest& request);

    /// Answers only for the latest run.
    Scanner& scanner(std::uint64_t run);

private:
    DeviceState& open(std::uint32_t device);
    DeviceState& openForRun(std::uint32_t device);
    Stepper& stepper();
    void addSubDevices(PlatformInfo& platform, std::size_t position, const Partition& partition);

    std::vector<cl::Device> m_devices;
    std::map<std::uint32_t, DeviceState> m_open;
    ContentStore m_contents;
    std::map<std::string, Bytes> m_partialArrays;
    std::optional<Scanner> m_scanner; ///< of the last device
    DeviceState* m_lastDevice = nullptr;
    std::uint64_t m_lastRun = 0;
    std::unique_ptr<Stepper> m_stepper;
    std::unique_ptr<TrialBench> m_bench;
};

} // namespace kiln

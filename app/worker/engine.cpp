#include "app/worker/engine.h"

#include "core/engine/inspection.h"
#include "core/engine/peak_meter.h"
#include "core/engine/staging.h"
#include "core/engine/stepping/stepper.h"
#include "core/engine/tuning/trial_bench.h"
#include "core/model/text.h"
#include "core/opencl/properties.h"
#include "core/os/mapped_file.h"

namespace kiln {

Engine::Engine() = default;
Engine::~Engine() = default;

std::vector<PlatformInfo> Engine::load(const std::string& library, const std::map<std::uint32_t, Partition>& partitions)
{
    Staging::removeAbandoned();
    std::vector<PlatformInfo> platforms;
    std::uint32_t index = 0;
    for (const cl::Platform& platform : cl::Platform::load(library)) {
        std::ranges::copy(platform.devices(), std::back_inserter(m_devices));
        for (DeviceInfo& device : platforms.emplace_back(platform.describe()).devices)
            device.index = index++;
    }
    for (PlatformInfo& platform : platforms) {
        for (std::size_t i = 0; i < platform.devices.size(); ++i) {
            const auto wanted = partitions.find(platform.devices[i].index);
            if (wanted == partitions.end() || platform.devices[i].parent)
                continue;
            const Outcome outcome = attempt([&] { addSubDevices(platform, i, wanted->second); });
            platform.devices[i].partitionFailure = outcome.message;
        }
    }
    return platforms;
}

void Engine::addSubDevices(PlatformInfo& platform, std::size_t position, const Partition& partition)
{
    const std::uint32_t parent = platform.devices[position].index;
    checkPartition(partition, platform.devices[position]);
    std::size_t number = 0;
    for (const cl::Device& device : m_devices[parent].split(partition)) {
        DeviceInfo info = device.describe(platform.name);
        info.name += fmt::format(", part {} ({})", number, plural(info.number("CL_DEVICE_MAX_COMPUTE_UNITS"), "unit"));
        info.index = static_cast<std::uint32_t>(m_devices.size());
        info.parent = parent;
        m_devices.push_back(device);
        platform.devices.insert(platform.devices.begin() + static_cast<std::ptrdiff_t>(position + ++number),
                                std::move(info));
    }
}

DeviceState& Engine::open(std::uint32_t device)
{
    if (device >= m_devices.size())
        refuse("The driver no longer has this device.");
    return m_open.try_emplace(device, m_devices[device]).first->second;
}

DriverBuild Engine::build(std::uint32_t device, const std::string& name, const BuildUnits& units)
{
    if (m_stepper && m_stepper->launchesFrom(name)) // Its kernels may be replaced.
        m_stepper.reset();
    DeviceState& state = open(device);
    return state.programs.build(state.context, name, units);
}

std::string Engine::binary(std::uint32_t device, const std::string& name)
{
    return open(device).programs.binary(name);
}

std::vector<std::uint64_t> Engine::probe(std::uint32_t device, const BuildUnits& units, const std::string& kernel,
                                         std::uint64_t count)
{
    const DeviceState& state = open(device);
    ProgramStore programs;
    if (const DriverBuild built = programs.build(state.context, "", units); !built.succeeded)
        throw Error({Status::BuildError, fmt::format("{}", fmt::join(built.logs, "\n"))});
    std::vector<std::uint64_t> values(count);
    const cl::Memory out = cl::Memory::buffer(state.context, count * sizeof(std::uint64_t));
    programs.kernel("", kernel).setMemory(0, &out);
    state.queue.launch(programs.kernel("", kernel), {.global = {1}}).wait();
    state.queue.read(out, 0, std::as_writable_bytes(std::span(values)));
    return values;
}

ImageFormats Engine::imageFormats(std::uint32_t device)
{
    ImageFormats formats;
    for (std::size_t kind = 0; kind < formats.size(); ++kind)
        formats[kind] = cl::imageFormats(open(device).context, static_cast<ImageKind>(kind), false);
    return formats;
}

std::vector<Property> Engine::costlyProperties(std::uint32_t device)
{
    // Merely looking at a GPU must not keep a context on it, which takes hundreds of megabytes.
    const auto known = m_open.find(device);
    return known != m_open.end() ? cl::costlyProperties(known->second.context)
                                 : cl::costlyProperties(cl::Context(m_devices.at(device)));
}

std::vector<LiveObject> Engine::liveObjects(std::uint32_t device) const
{
    const auto known = m_open.find(device);
    return known == m_open.end() ? std::vector<LiveObject>() : liveObjectsOf(known->second);
}

Peaks Engine::peaks(std::uint32_t device, const std::function<void(const PeakProgress&)>& onProgress)
{
    return measurePeaks(open(device), onProgress);
}

std::vector<std::string> Engine::keepArrays(const std::vector<std::string>& keys)
{
    m_partialArrays.clear();
    std::erase_if(m_contents.arrays(), [&](const auto& entry) { return !contains(keys, entry.first); });
    std::vector<std::string> missing = keys;
    std::erase_if(missing, [&](const std::string& key) { return m_contents.arrays().contains(key); });
    return missing;
}

void Engine::appendToArray(const std::string& key, std::uint64_t totalBytes, std::span<const std::byte> bytes)
{
    Bytes& array = m_partialArrays[key];
    array.reserve(totalBytes);
    array.insert(array.end(), bytes.begin(), bytes.end());
    if (array.size() >= totalBytes)
        m_contents.arrays().insert_or_assign(key, StoredArray::of(std::move(m_partialArrays.extract(key).mapped())));
}

void Engine::mapArray(const std::string& key, const std::string& path)
{
    const auto memory = std::make_shared<os::MappedFile>(path, os::MappedFile::Access::Read);
    m_contents.arrays().insert_or_assign(key, StoredArray{memory->bytes(), memory});
}

DeviceState& Engine::openForRun(std::uint32_t device)
{
    DeviceState& state = open(device);
    m_stepper.reset();
    m_bench.reset();
    if (m_scanner)
        m_scanner->dropAll();
    if (m_lastDevice)
        m_lastDevice->retainedObjects = {};
    if (m_lastDevice && m_lastDevice != &state) {
        m_scanner.reset();
        m_lastDevice->buffers.clear();
        m_lastDevice->previous.clear();
    }
    m_lastDevice = &state;
    m_lastRun = 0;
    return state;
}

RunResult Engine::run(std::uint32_t device, std::uint64_t id, const Plan& plan, const ExecutionOptions& options)
{
    if (options.isInteractive)
        Staging::removeInBackground();
    RunResult result = execute(openForRun(device), plan, m_contents, options);
    result.id = m_lastRun = id;
    return result;
}

TrialResult Engine::runTrial(std::uint32_t device, const Trial& trial, const ProgressCallback& onProgress)
{
    if (!m_bench || !m_bench->isOn(open(device)))
        m_bench = std::make_unique<TrialBench>(openForRun(device), m_contents);
    return m_bench->perform(trial, onProgress);
}

std::vector<Shape> Engine::chosenLocalSizes(std::uint32_t device, const std::vector<Shape>& globalSizes)
{
    const DeviceState& state = open(device);
    ProgramStore programs;
    programs.buildInternal(state.context, "", R"(kernel void sizes(global ulong *out) {
        if ((get_global_id(0) | get_global_id(1) | get_global_id(2)) == 0)
            for (int d = 0; d < 3; d++) out[d] = get_local_size(d); })");
    const cl::Kernel& kernel = programs.kernel("", "sizes");
    const cl::Memory out = cl::Memory::buffer(state.context, 3 * sizeof(std::uint64_t));
    kernel.setMemory(0, &out);
    std::vector<Shape> sizes;
    for (const Shape& global : globalSizes) {
        state.queue.launch(kernel, {.global = global}).wait();
        state.queue.read(out, 0, std::as_writable_bytes(std::span(sizes.emplace_back(global.size()))));
    }
    return sizes;
}

void Engine::beginSteps(std::uint32_t device, std::uint64_t id, StepSetup setup, ProgressCallback onProgress,
                        std::function<void(const StepProgress&)> onFindings)
{
    m_contents.keepFor({});
    m_stepper = std::make_unique<Stepper>(openForRun(device), m_contents, std::move(setup), std::move(onProgress),
                                          std::move(onFindings));
    m_lastRun = id;
}

Stepper& Engine::stepper()
{
    if (!m_stepper)
        refuse("The run is no longer on the device. Start again.");
    if (m_scanner)
        m_scanner->dropAll();
    return *m_stepper;
}

StopReport Engine::advance(const StopCondition& condition)
{
    return stepper().advance(condition);
}

RunResult Engine::steppedResult(bool wantsEvents)
{
    RunResult result = stepper().result(wantsEvents);
    result.id = m_lastRun;
    return result;
}

RunResult Engine::seek(std::uint64_t position, std::uint64_t id, bool dropsProbes)
{
    if (dropsProbes)
        stepper().dropProbes();
    stepper().seek(position);
    m_lastRun = id;
    return steppedResult(false);
}

TraceRecord Engine::trace(const ReplayedLaunch& launch, const TraceRequest& request)
{
    return stepper().trace(launch, request);
}

ProbeResult Engine::probeLaunch(const ReplayedLaunch& launch, const ProbeRequest& request)
{
    return stepper().probe(launch, request);
}

Scanner& Engine::scanner(std::uint64_t run)
{
    if (run == 0 || run != m_lastRun)
        refuse(
            "These data are no longer on the device: a later run replaced them, crashed or was stopped. Run again to "
            "see them.");
    return m_scanner ? *m_scanner : m_scanner.emplace(*m_lastDevice, m_contents);
}

} // namespace kiln

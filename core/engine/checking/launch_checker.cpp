#include "core/engine/checking/launch_checker.h"

#include "core/engine/checking/fault_messages.h"
#include "core/model/limits.h"
#include "core/model/text.h"

#include <utility>

namespace kiln {
namespace {

constexpr std::uint64_t wordBytes = sizeof(std::uint64_t);
/// A cell belongs to the pass that has its first word.
constexpr std::uint64_t wordsPastWindow = 4;

/// Half of what the buffers leave, since the driver and other programs need memory too.
std::uint64_t windowWordsFor(const cl::Device& device, const StepSetup& setup)
{
    const std::uint64_t total = device.info<cl_ulong>(CL_DEVICE_GLOBAL_MEM_SIZE);
    const std::uint64_t spare = std::max((total - std::min(bytesOf(setup.plan), total)) / 2, 16 * limits::MiB);
    const std::uint64_t wanted = setup.instrumented->shadowBytes > 0 ? setup.instrumented->shadowBytes : spare;
    const std::uint64_t largest = device.info<cl_ulong>(CL_DEVICE_MAX_MEM_ALLOC_SIZE) - wordsPastWindow * wordBytes;
    return std::max<std::uint64_t>(std::min(wanted, largest) / wordBytes, 1);
}

} // namespace

LaunchChecker::LaunchChecker(const DeviceState& device, const StepSetup& setup, std::span<const ResidentBuffer> buffers,
                             Launcher& launcher, std::unique_ptr<LaunchObserver> observer,
                             std::function<void(const StepProgress&)> onProgress)
    : m_device(device)
    , m_plan(setup.plan)
    , m_run(*setup.instrumented)
    , m_buffers(buffers)
    , m_launcher(launcher)
    , m_onProgress(std::move(onProgress))
    , m_windowWords(windowWordsFor(device.context.device(), setup))
    , m_commands(countCommands(m_plan.steps))
    , m_log(device.context, device.queue)
    , m_shadow(cl::Memory::buffer(device.context, wordBytes))
    , m_records(cl::Memory::buffer(device.context, wordBytes))
    , m_shared(cl::Memory::buffer(device.context, (1 + 3 * buffers.size()) * wordBytes))
    , m_counters(device)
    , m_observer(std::move(observer))
{
    device.queue.clear(m_shared, wordBytes);
    launcher.setAddedArguments([this](const cl::Kernel& kernel, cl_uint first) {
        if (m_launch)
            setArguments(kernel, first);
    });
}

void LaunchChecker::clear(cl::Memory& memory, std::uint64_t words)
{
    if (memory.bytes() < words * wordBytes) {
        memory = {};
        memory = cl::Memory::buffer(m_device.context, words * wordBytes);
    }
    if (words > 0)
        m_clearings.push_back(m_device.queue.clear(memory, words * wordBytes));
}

void LaunchChecker::before(const Command& command)
{
    ++m_done;
    const auto* step = std::get_if<PlanStep::Launch>(&command.step->action);
    const auto program = step ? m_run.programs.find(m_plan.launches[step->index].program) : m_run.programs.end();
    if (program == m_run.programs.end())
        return;
    m_values = m_launcher.valuesOf(step->index, command.counters);
    if (m_values.isEmpty())
        return;
    const CheckedLaunch& launch = m_launch.emplace(program->second, m_plan, m_buffers, command, m_values);
    m_hooks = m_observer ? m_observer->before(launch) : prepareShadow(launch);
    if (!launch.shared.empty()) {
        std::vector<std::uint64_t> table{launch.shared.size()};
        for (const BoundRegion& region : launch.shared)
            table.insert(table.end(), {reinterpret_cast<std::uintptr_t>(m_buffers[*region.root].memory.pointer()),
                                       region.size, m_hooks.cellOf(region)});
        m_device.queue.write(m_shared, 0, std::as_bytes(std::span(table)));
    }
    if (hasCounters(m_run.instrumentation))
        m_totals = &m_counters.addLaunch(launch, m_run.isPartial);
}

HookArguments LaunchChecker::prepareShadow(const CheckedLaunch& launch)
{
    const std::uint64_t needed = m_run.instrumentation == Instrumentation::Full ? launch.shadowWords : 0;
    m_passes = std::max<std::uint64_t>(m_passes, (needed + m_windowWords - 1) / m_windowWords);
    std::uint64_t words = std::min(needed - std::min(needed, m_run.pass * m_windowWords), m_windowWords);
    clear(m_shadow, words > 0 ? words + wordsPastWindow : 0);
    clear(m_records, launch.recordWords());
    if (m_run.watched)
        words = watchedSize(m_plan, *m_run.watched);
    return {&m_shadow, &m_records, words, {}, [this](const BoundRegion& region) { return firstWord(region); }};
}

/// While an element is watched, this is its offset in the region.
std::uint64_t LaunchChecker::firstWord(const BoundRegion& region) const
{
    if (!m_run.watched)
        return region.cell ? *region.cell - m_run.pass * m_windowWords : uncoveredWord;
    return watchedOffset(m_plan, *m_run.watched, region);
}

void LaunchChecker::setArguments(const cl::Kernel& kernel, cl_uint first) const
{
    const auto setWords = [&](std::initializer_list<std::uint64_t> words) {
        kernel.setData(first++, std::as_bytes(std::span(words)));
    };
    for (const cl::Memory* memory : {&m_log.memory(), m_hooks.shadow, m_hooks.records, m_totals, &m_shared})
        kernel.setMemory(first++, memory ? memory : &m_records);
    const Shape& local = m_values.local;
    setWords({m_hooks.words, m_launch->wordsPerGroup, local[0], local.size() > 1 ? local[1] : 1, m_launch->timeShift,
              m_launch->itemShift, m_launch->groupShift, m_launch->groups});
    kernel.setData(first++, std::as_bytes(std::span(m_hooks.tool)));
    for (const BoundRegion& region : m_launch->arguments) {
        const std::uint64_t pixelBytes = region.buffer && region.buffer->image ? region.buffer->type.size : 0;
        setWords({region.size | pixelBytes << 56, m_hooks.cellOf(region)});
    }
}

void LaunchChecker::takeFaults(const std::vector<Fault>& faults)
{
    if (const auto& watched = m_run.watched; seeksOrigin(m_run.instrumentation)) {
        if (watched->instance.label == m_launch->instance.label && watched->instance.turn == m_launch->instance.turn)
            m_findings.add(explainOrigin(faults, *m_launch));
        return;
    }
    // A barrier that only some reach is left out, so what it would have ordered is no finding of its own.
    const auto has = [&](Fault::Kind kind) { return std::ranges::count(faults, kind, &Fault::kind) > 0; };
    const bool hasDiverged = has(Fault::Kind::Divergence) || has(Fault::Kind::Parting);
    for (const Fault& fault : faults) {
        if (fault.kind == Fault::Kind::Parting && has(Fault::Kind::Divergence))
            continue;
        if (!isFinding(fault)) {
            if (std::string gap = explainGap(fault, *m_launch); !contains(m_gaps, gap))
                m_gaps.push_back(std::move(gap));
            continue;
        }
        Finding finding = explainFault(fault, *m_launch);
        if (needsShadow(finding.kind) ? !hasDiverged : m_run.pass == 0)
            m_findings.add(std::move(finding));
    }
}

void LaunchChecker::after(std::span<const Event> events)
{
    const std::size_t known = m_findings.findings().size();
    if (m_launch) {
        m_deviceTime += events.back().duration();
        for (const cl::Event& clearing : std::exchange(m_clearings, {}))
            m_deviceTime += clearing.times().duration();
        takeFaults(m_log.take());
        if (m_observer)
            m_observer->after(*m_launch, events.back());
        m_launch.reset();
    }
    const auto now = std::chrono::steady_clock::now();
    if (m_findings.findings().size() == known && now - m_notified < std::chrono::milliseconds(200))
        return;
    m_notified = now;
    m_onProgress({std::min(static_cast<double>(m_done) / static_cast<double>(m_commands), 1.0), m_findings.findings()});
}

void LaunchChecker::report(StopReport& stopReport)
{
    stopReport.findings = m_findings.findings();
    stopReport.gaps = m_gaps;
    stopReport.passes = m_passes;
    stopReport.deviceTime = m_deviceTime;
    if (m_findings.isFull() || m_log.hasOverflowed())
        stopReport.gaps.push_back(fmt::format("Only the first {} causes are listed.", limits::findings));
    if (!stopReport.isEnd)
        return;
    m_shadow = m_records = {};
    stopReport.observations.kernels = m_counters.read();
    if (m_observer)
        m_observer->report(stopReport.observations);
}

} // namespace kiln

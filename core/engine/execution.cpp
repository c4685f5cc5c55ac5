#include "core/engine/execution.h"

#include "core/data/compare.h"
#include "core/engine/allocation.h"
#include "core/engine/dispatcher.h"
#include "core/engine/first_contents.h"
#include "core/engine/sampler.h"

namespace kiln {
namespace {

using Phase = RunProgress::Phase;

constexpr std::size_t headBytes = std::size_t{64} << 10;

class Execution
{
public:
    Execution(DeviceState& device, const Plan& plan, ContentStore& contents, const ExecutionOptions& options)
        : m_device(device)
        , m_plan(plan)
        , m_contents(contents)
        , m_options(options)
        , m_progress(options.onProgress)
        , m_recorder(plan.labels)
    {
    }

    RunResult run()
    {
        RunResult result;
        m_progress.announce({Phase::Writing});
        const std::uint64_t generatedBefore = m_contents.generatedBytes();
        m_contents.keepFor(m_options.isInteractive || m_options.sampling ? m_plan : Plan());
        allocate(m_device, m_plan, m_options.isInteractive);
        writeFirstContents(m_device.queue, m_plan, m_device.buffers, m_contents, m_recorder);
        rename(runSteps(result));

        m_progress.announce({Phase::Reading});
        for (const CheckPlan& check : m_plan.checks)
            result.checks.push_back(verify(check));
        for (const ResidentBuffer& buffer : m_device.buffers)
            result.buffers.push_back(
                {buffer.layout, buffer.isOutput, buffer.isOutput ? head(buffer) : Bytes(),
                 std::ranges::count(m_device.previous, buffer.layout, &ResidentBuffer::layout) > 0});
        result.generatedBytes = m_contents.generatedBytes() - generatedBefore;
        m_recorder.moveTo(result);
        m_device.isRunWhole = true;
        return result;
    }

private:
    std::vector<std::uint32_t> runSteps(RunResult& result)
    {
        Dispatcher dispatcher(m_device, m_plan, m_device.buffers, m_recorder, m_progress, m_options.stepwise);
        m_progress.announce({Phase::Launching});
        if (m_options.sampling)
            result.measurements =
                sample({m_device, m_plan, m_contents, dispatcher, m_recorder, m_progress}, *m_options.sampling);
        else
            dispatcher.run();
        m_device.leftovers = dispatcher.takeLeftovers();
        return dispatcher.holders();
    }

    void rename(const std::vector<std::uint32_t>& holders)
    {
        const std::vector<ResidentBuffer> declared = m_device.buffers;
        for (std::size_t name = 0; name < holders.size(); ++name) {
            m_device.buffers[name] = declared[holders[name]];
            m_device.buffers[name].layout.name = declared[name].layout.name;
        }
    }

    CheckResult verify(const CheckPlan& check)
    {
        const ResidentBuffer& buffer = m_device.buffers[check.buffer];
        CheckResult result{buffer.layout.name};
        Bytes scratch;
        m_recorder.begin(HostSpan::Kind::Check, buffer.layout.name);
        forEachChunk(buffer.layout, [&](std::uint64_t first, std::span<std::byte> actual) {
            read(buffer, first, actual);
            scratch.resize(actual.size());
            std::span<const std::byte> expected = scratch;
            if (const auto* generator = std::get_if<Generator>(&check.expected))
                expected = m_contents.get(*generator, buffer.layout, first, scratch);
            else
                read(m_device.buffers[std::get<std::uint32_t>(check.expected)], first, scratch);
            compare(check.type, actual, expected, check.tolerance, result);
        });
        return result;
    }

    Bytes head(const ResidentBuffer& buffer)
    {
        const std::size_t size = buffer.layout.type.size;
        Bytes bytes(std::min(buffer.memory.bytes(), headBytes / size * size));
        m_recorder.begin(HostSpan::Kind::Wait);
        if (!bytes.empty())
            read(buffer, 0, bytes);
        return bytes;
    }

    void read(const ResidentBuffer& buffer, std::uint64_t first, std::span<std::byte> bytes)
    {
        m_recorder.transfer(EventKind::Read, buffer.layout.name, bytes.size(),
                            [&] { return m_device.queue.read(buffer.memory, first * buffer.layout.type.size, bytes); });
    }

    DeviceState& m_device;
    const Plan& m_plan;
    ContentStore& m_contents;
    const ExecutionOptions& m_options;
    ProgressReporter m_progress;
    Recorder m_recorder;
};

} // namespace

RunResult execute(DeviceState& device, const Plan& plan, ContentStore& contents, const ExecutionOptions& options)
{
    return Execution(device, plan, contents, options).run();
}

} // namespace kiln

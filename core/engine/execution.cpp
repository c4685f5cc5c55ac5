#include "core/engine/execution.h"

#include "core/data/compare.h"
#include "core/engine/allocation.h"
#include "core/model/overloaded.h"

#include <bit>
#include <deque>

namespace kiln {
namespace {

using Phase = RunProgress::Phase;

constexpr std::string_view queueName = "default";
constexpr std::size_t headBytes = std::size_t{64} << 10;
// Enough to keep any device busy, without holding millions of the driver's events.
constexpr std::size_t mostInFlight = 512;

class Execution
{
public:
    Execution(DeviceState& device, const Plan& plan, ContentStore& contents, const ExecutionOptions& options)
        : m_device(device)
        , m_plan(plan)
        , m_contents(contents)
        , m_stepwise(options.stepwise)
        , m_isInteractive(options.isInteractive)
        , m_progress(options.onProgress)
    {
        m_result.labels = plan.labels;
        for (const LaunchPlan& launch : plan.launches) {
            m_launches.push_back(
                {launch.isDisabled() ? nullptr : &device.programs.kernel(launch.program, launch.kernel),
                 dependsOnCounters(launch)});
            for (cl_uint i = 0; i < launch.arguments.size(); ++i) {
                if (std::holds_alternative<Sampler>(launch.arguments[i].form))
                    at(launch.place, [&] { m_launches.back().kernel->checkSampler(i, device.context.device()); });
            }
        }
    }

    /// An error must not leave kernels running into the next request.
    ~Execution()
    {
        if (!m_inFlight.empty())
            attempt([&] { m_inFlight.back().event.wait(); });
    }

    Execution(const Execution&) = delete;
    Execution& operator=(const Execution&) = delete;

    RunResult run()
    {
        m_progress.announce({Phase::Writing});
        const std::uint64_t generatedBefore = m_contents.generatedBytes();
        m_contents.keepFor(m_isInteractive ? m_plan : Plan());
        allocate(m_device, m_plan, m_isInteractive);
        for (const std::uint32_t i : initialisationOrder(m_plan))
            initialise(m_device.buffers[i], m_plan.buffers[i]);

        m_progress.announce({Phase::Launching});
        walk(m_plan.steps, [&](const PlanStep& step, std::span<const Number> counters) {
            if (const auto* names = std::get_if<PlanStep::Swap>(&step.action))
                swap(*names);
            else if (std::holds_alternative<PlanStep::Launch>(step.action))
                launch(step.label, counters);
            else
                refuse("This version of Kiln runs only launches and swaps.");
            return true;
        });
        retire(0);

        m_progress.announce({Phase::Reading, std::nullopt, m_finished});
        for (const CheckPlan& check : m_plan.checks)
            m_result.checks.push_back(verify(check));
        for (const ResidentBuffer& buffer : m_device.buffers)
            m_result.buffers.push_back(
                {buffer.layout, buffer.isOutput, buffer.isOutput ? head(buffer) : Bytes(),
                 std::ranges::count(m_device.previous, buffer.layout, &ResidentBuffer::layout) > 0});
        m_result.generatedBytes = m_contents.generatedBytes() - generatedBefore;
        m_device.isRunWhole = true;
        return std::move(m_result);
    }

private:
    struct Launch
    {
        const cl::Kernel* kernel;
        bool varies;
        std::optional<LaunchValues> values; ///< of its last turn
    };

    struct InFlight
    {
        cl::Event event;
        std::uint32_t label;
    };

    void initialise(const ResidentBuffer& buffer, const BufferPlan& plan)
    {
        if (!plan.init)
            return;
        const Generator& init = *plan.init;
        const std::size_t size = buffer.layout.type.size;
        const auto* pattern = std::get_if<Generator::Pattern>(&init.form);
        const bool canFill = pattern && pattern->elements.size() == size && std::has_single_bit(size) && size <= 128
                          && !buffer.memory.isImage() && plan.offset % size == 0;
        if (canFill && buffer.memory.bytes() > 0) {
            transferred(m_device.queue.fill(buffer.memory, pattern->elements), EventKind::Write, buffer,
                        buffer.memory.bytes());
            return;
        }
        forEachChunk(buffer.layout, [&](std::uint64_t first, std::span<std::byte> bytes) {
            transferred(
                m_device.queue.write(buffer.memory, first * size, m_contents.get(init, buffer.layout, first, bytes)),
                EventKind::Write, buffer, bytes.size());
        });
    }

    void launch(std::uint32_t number, std::span<const Number> counters)
    {
        const LaunchPlan& plan = m_plan.launches[number];
        Launch& state = m_launches[number];
        at(plan.place, [&] {
            if (state.varies || !state.values)
                state.values = evaluateLaunch(plan, counters);
            const LaunchValues& values = *state.values;
            if (values.isEmpty())
                return;
            state.kernel->setArguments([&] { setArguments(*state.kernel, plan, values); });
            if (m_stepwise)
                m_progress.announce({Phase::Launching, number, m_finished});
            m_inFlight.push_back({m_device.queue.launch(*state.kernel, values), number});
        });
        if (m_stepwise || m_inFlight.size() >= mostInFlight)
            retire(m_stepwise ? 0 : mostInFlight / 2);
    }

    void setArguments(const cl::Kernel& kernel, const LaunchPlan& plan, const LaunchValues& values)
    {
        for (cl_uint i = 0; i < plan.arguments.size(); ++i) {
            const Overloaded set{
                [&](const ArgumentPlan::Null& given) { kernel.setMemory(i, given.image ? &blank(given) : nullptr); },
                [&](const ArgumentPlan::Buffer& given) { kernel.setMemory(i, &m_device.buffers[given.index].memory); },
                [&](const ArgumentPlan::Local&) { kernel.setLocal(i, values.localBytes[i]); },
                [&](const ArgumentPlan::Data&) { kernel.setData(i, values.data[i]); },
                [&](const Sampler& given) { kernel.setSampler(i, sampler(given)); },
            };
            at("args", [&] { at(plan.arguments[i].name, [&] { std::visit(set, plan.arguments[i].form); }); });
        }
    }

    const cl::Memory& blank(const ArgumentPlan::Null& argument)
    {
        cl::Memory& memory = m_blanks[&argument];
        if (argument.image && !memory.isImage()) {
            memory = cl::Memory::image(m_device.context, *argument.image, Shape(axesOf(argument.image->kind), 1), true);
            m_device.queue.write(memory, 0, Bytes(memory.bytes()));
        }
        return memory;
    }

    cl_sampler sampler(const Sampler& wanted)
    {
        cl::SamplerHandle& handle = m_samplers[wanted];
        if (!handle)
            handle = cl::createSampler(m_device.context, wanted);
        return handle.get();
    }

    void swap(const PlanStep::Swap& swap)
    {
        ResidentBuffer& first = m_device.buffers[swap.first];
        ResidentBuffer& second = m_device.buffers[swap.second];
        std::swap(first, second);
        std::swap(first.layout.name, second.layout.name);
    }

    CheckResult verify(const CheckPlan& check)
    {
        const ResidentBuffer& buffer = m_device.buffers[check.buffer];
        CheckResult result{buffer.layout.name};
        Bytes scratch;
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
        if (!bytes.empty())
            read(buffer, 0, bytes);
        return bytes;
    }

    void read(const ResidentBuffer& buffer, std::uint64_t first, std::span<std::byte> bytes)
    {
        transferred(m_device.queue.read(buffer.memory, first * buffer.layout.type.size, bytes), EventKind::Read, buffer,
                    bytes.size());
    }

    void transferred(cl::Event event, EventKind kind, const ResidentBuffer& buffer, std::uint64_t bytes)
    {
        auto& labels = m_result.labels;
        if (labels.empty() || labels.back().kind != kind || labels.back().name != buffer.layout.name
            || labels.back().bytes != bytes)
            labels.push_back({kind, buffer.layout.name, std::string(queueName), bytes});
        m_inFlight.push_back({std::move(event), static_cast<std::uint32_t>(labels.size() - 1)});
        retire(0);
    }

    /// Waits for the oldest commands and records their times, until `left` are in flight.
    void retire(std::size_t left)
    {
        for (; m_inFlight.size() > left; m_inFlight.pop_front()) {
            const InFlight& oldest = m_inFlight.front();
            if (oldest.label < m_launches.size())
                m_progress.update({Phase::Launching, static_cast<std::uint32_t>(oldest.label), m_finished++});
            oldest.event.wait();
            const Event raw = oldest.event.times();
            if (m_result.events.empty())
                m_origin = raw.queued;
            m_result.events.push_back({raw.queued - m_origin, raw.submitted - m_origin, raw.started - m_origin,
                                       raw.ended - m_origin, oldest.label});
        }
    }

    DeviceState& m_device;
    const Plan& m_plan;
    ContentStore& m_contents;
    bool m_stepwise, m_isInteractive;
    std::map<Sampler, cl::SamplerHandle> m_samplers;
    std::map<const ArgumentPlan::Null*, cl::Memory> m_blanks;
    ProgressReporter m_progress;
    std::vector<Launch> m_launches;
    std::deque<InFlight> m_inFlight;
    std::uint64_t m_finished = 0;
    std::int64_t m_origin = 0;
    RunResult m_result;
};

} // namespace

RunResult execute(DeviceState& device, const Plan& plan, ContentStore& contents, const ExecutionOptions& options)
{
    return Execution(device, plan, contents, options).run();
}

} // namespace kiln

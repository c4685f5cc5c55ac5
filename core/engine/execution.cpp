#include "core/engine/execution.h"

#include "core/data/compare.h"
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
    Execution(DeviceState& device, const Plan& plan, const ArrayStore& arrays, const ExecutionOptions& options)
        : m_device(device)
        , m_plan(plan)
        , m_arrays(arrays)
        , m_stepwise(options.stepwise)
        , m_progress(options.onProgress)
    {
        for (const LaunchPlan& launch : plan.launches) {
            m_result.labels.push_back({EventKind::Kernel, launch.kernel, std::string(queueName)});
            m_launches.push_back({&device.programs.kernel(launch.program, launch.kernel), dependsOnCounters(launch)});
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
        allocate();
        for (std::size_t i = 0; i < m_plan.buffers.size(); ++i)
            initialise(m_device.buffers[i], m_plan.buffers[i].init);

        m_progress.announce({Phase::Launching});
        walk(m_plan.steps, {std::bind_front(&Execution::launch, this), std::bind_front(&Execution::swap, this)});
        retire(0);

        m_progress.announce({Phase::Reading, std::nullopt, m_finished});
        for (const CheckPlan& check : m_plan.checks)
            m_result.checks.push_back(verify(check));
        for (const ResidentBuffer& buffer : m_device.buffers)
            m_result.buffers.push_back({buffer.layout, buffer.isOutput, buffer.isOutput ? head(buffer) : Bytes()});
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
        std::uint64_t label;
    };

    /// Keeps the last run's allocations where the sizes fit, and frees the rest before allocating.
    void allocate()
    {
        std::multimap<std::size_t, cl::Buffer> spare;
        for (ResidentBuffer& buffer : m_device.buffers)
            spare.emplace(buffer.memory.bytes(), std::move(buffer.memory));
        m_device.buffers.clear();
        std::vector<decltype(spare)::node_type> kept;
        kept.reserve(m_plan.buffers.size());
        for (const BufferPlan& buffer : m_plan.buffers)
            kept.push_back(spare.extract(buffer.layout.bytes()));
        spare.clear();

        for (std::size_t i = 0; const BufferPlan& buffer : m_plan.buffers) {
            auto& old = kept[i++];
            at(joinPlace("buffers", buffer.layout.name), [&] {
                m_device.buffers.push_back(
                    {buffer.layout, old ? std::move(old.mapped()) : cl::Buffer(m_device.context, buffer.layout.bytes()),
                     buffer.isOutput});
            });
        }
    }

    void initialise(const ResidentBuffer& buffer, const Generator& init)
    {
        const std::size_t size = buffer.layout.type.size;
        const auto* pattern = std::get_if<Generator::Pattern>(&init.form);
        const bool canFill = pattern && pattern->elements.size() == size && std::has_single_bit(size) && size <= 128;
        if (canFill && buffer.memory.bytes() > 0) {
            transferred(m_device.queue.fill(buffer.memory, pattern->elements), EventKind::Write, buffer,
                        buffer.memory.bytes());
            return;
        }
        forEachChunk(buffer.layout, [&](std::uint64_t first, std::span<std::byte> bytes) {
            generate(init, buffer.layout, m_arrays, first, bytes);
            transferred(m_device.queue.write(buffer.memory, first * size, bytes), EventKind::Write, buffer,
                        bytes.size());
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
            for (cl_uint i = 0; i < plan.arguments.size(); ++i) {
                const Overloaded set{
                    [&](const ArgumentPlan::Null&) { state.kernel->setBuffer(i, nullptr); },
                    [&](const ArgumentPlan::Buffer& given) {
                        state.kernel->setBuffer(i, &m_device.buffers[given.index].memory);
                    },
                    [&](const ArgumentPlan::Local&) { state.kernel->setLocal(i, values.localBytes[i]); },
                    [&](const ArgumentPlan::Data&) { state.kernel->setData(i, values.data[i]); },
                };
                at("args", [&] { at(plan.arguments[i].name, [&] { std::visit(set, plan.arguments[i].form); }); });
            }
            if (m_stepwise)
                m_progress.announce({Phase::Launching, number, m_finished});
            m_inFlight.push_back({m_device.queue.launch(*state.kernel, values), number});
        });
        if (m_stepwise || m_inFlight.size() >= mostInFlight)
            retire(m_stepwise ? 0 : mostInFlight / 2);
    }

    void swap(const PlanStep::Swap& swap)
    {
        ResidentBuffer& first = m_device.buffers[swap.first];
        ResidentBuffer& second = m_device.buffers[swap.second];
        std::swap(first, second);
        std::swap(first.layout.name, second.layout.name);
        first.isOutput = second.isOutput = first.isOutput || second.isOutput;
    }

    CheckResult verify(const CheckPlan& check)
    {
        const ResidentBuffer& buffer = m_device.buffers[check.buffer];
        CheckResult result{buffer.layout.name};
        Bytes expected;
        forEachChunk(buffer.layout, [&](std::uint64_t first, std::span<std::byte> actual) {
            read(buffer, first, actual);
            expected.resize(actual.size());
            if (const auto* generator = std::get_if<Generator>(&check.expected))
                generate(*generator, buffer.layout, m_arrays, first, expected);
            else
                read(m_device.buffers[std::get<std::uint32_t>(check.expected)], first, expected);
            compare(buffer.layout.type, actual, expected, check.tolerance, result);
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
        m_inFlight.push_back({std::move(event), labels.size() - 1});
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
    const ArrayStore& m_arrays;
    bool m_stepwise;
    ProgressReporter m_progress;
    std::vector<Launch> m_launches;
    std::deque<InFlight> m_inFlight;
    std::uint64_t m_finished = 0;
    std::int64_t m_origin = 0;
    RunResult m_result;
};

} // namespace

RunResult execute(DeviceState& device, const Plan& plan, const ArrayStore& arrays, const ExecutionOptions& options)
{
    return Execution(device, plan, arrays, options).run();
}

} // namespace kiln

#include "core/engine/profiling/sample_pool.h"

#include "core/engine/profiling/warp_analysis.h"
#include "core/model/text.h"

namespace kiln {
namespace {

constexpr std::uint64_t stateWords = 32;
/// A kernel may use this many words for blocks with accesses, and as many for the others, before it starts to sample.
constexpr std::uint64_t mostExactWords = 4 << 20, allExactWords = 16 << 20;
/// A launch with more work-items could not stay exact anyway.
constexpr std::uint64_t mostExactItems = 1 << 20;
constexpr std::uint64_t mostSampledWords = 32 << 20;
/// The pool has room for every block's floor to rise this often. One that rises more takes the room of others.
constexpr std::uint64_t usualRises = 20;
constexpr std::uint64_t smallestQuota = 2048, largestQuota = 65536;

struct PoolHeader
{
    std::uint32_t top = 0, end = 0, quota = 0;
};

/// A warp makes a loop's test once for each turn of the body, which is the next block of that loop, and once to leave.
void deriveLanesOfTest(std::vector<ObservedBlock>& blocks, ObservedBlock& test)
{
    const auto isBody = [&](const ObservedBlock& block) {
        return block.parent == test.parent && block.branch && block.branch->line == test.branch->line
            && block.branch->column == test.branch->column;
    };
    const auto body = std::find_if(blocks.begin() + (&test - blocks.data()) + 1, blocks.end(), isBody);
    const ObservedBlock& outer = blocks[*test.parent];
    if (body != blocks.end() && outer.executions > 0)
        test.warpExecutions = (body->warpExecutions + outer.warpExecutions) * static_cast<double>(test.executions)
                            / static_cast<double>(body->executions + outer.executions);
}

} // namespace

SamplePool::SamplePool(const DeviceState& device, const InstrumentedRun& run)
    : m_device(device)
    , m_run(run)
{
    std::uint64_t words = 1;
    for (const auto& [name, program] : run.programs) {
        for (const InstrumentedKernel& kernel : program.kernels) {
            m_firstStates[&kernel] = std::exchange(m_states, m_states + 1 + program.counters.size());
            for (const std::uint32_t counter : kernel.counters)
                words += program.counters[counter].sampleWords();
        }
    }
    const std::uint64_t kernels = std::max<std::size_t>(m_firstStates.size(), 1);
    m_exactWords = std::min(mostExactWords, allExactWords / 2 / kernels);
    const std::uint64_t quota = std::clamp(mostSampledWords / words / (usualRises / 2), smallestQuota, largestQuota);
    const std::uint64_t top = m_states * stateWords;
    const std::uint64_t end =
        std::min(top + 2 * kernels * m_exactWords + std::min(words * quota * usualRises, mostSampledWords),
                 device.context.device().info<cl_ulong>(CL_DEVICE_MAX_MEM_ALLOC_SIZE) / sizeof(std::uint64_t));
    m_memory = cl::Memory::buffer(device.context, end * sizeof(std::uint64_t));
    device.queue.clear(m_memory, top * sizeof(std::uint64_t));
    const PoolHeader header{static_cast<std::uint32_t>(top), static_cast<std::uint32_t>(end),
                            static_cast<std::uint32_t>(quota)};
    device.queue.write(m_memory, 0, std::as_bytes(std::span(&header, 1)));
}

void SamplePool::prepare(const CheckedLaunch& launch, HookArguments& hooks)
{
    constexpr std::uint32_t launchStep = 0xbb67ae84; // the fraction of the square root of 3
    hooks.records = &m_memory;
    hooks.tool = {m_launches++ * launchStep, m_firstStates.at(&launch.kernel), m_run.architecture.warpWidth,
                  elementCount(launch.values.global) <= mostExactItems ? m_exactWords : 0};
}

void SamplePool::analyse(std::vector<ObservedKernel>& kernels) const
{
    PoolHeader header;
    m_device.queue.read(m_memory, 0, std::as_writable_bytes(std::span(&header, 1)));
    const std::size_t size = std::clamp<std::size_t>(std::min(header.top, header.end), m_states * stateWords,
                                                     m_memory.bytes() / sizeof(std::uint64_t));
    const auto storage = std::make_unique_for_overwrite<std::uint64_t[]>(size); // NOLINT(modernize-avoid-c-arrays)
    const std::span pool(storage.get(), size);
    m_device.queue.read(m_memory, 0, std::as_writable_bytes(pool));

    struct State
    {
        ObservedKernel* kernel = nullptr;
        ObservedBlock* block = nullptr;
        const InstrumentedProgram* program = nullptr;
        std::uint32_t words = 0, floor = 0;
        std::vector<Sample> samples{};
    };
    std::vector<State> states(m_states);
    for (ObservedKernel& observed : kernels) {
        const InstrumentedProgram& program = m_run.programs.at(observed.program);
        const InstrumentedKernel* kernel = findNamed(program.kernels, observed.name);
        for (std::size_t i = 0; i < kernel->counters.size(); ++i) {
            const std::uint32_t number = m_firstStates.at(kernel) + 1 + kernel->counters[i];
            states[number] = {&observed, &observed.blocks[i], &program,
                              program.counters[kernel->counters[i]].sampleWords(),
                              static_cast<std::uint32_t>(pool[number * stateWords])};
        }
    }
    for (std::size_t at = m_states * stateWords; at + 2 <= size;) {
        const auto number = static_cast<std::uint32_t>(pool[at]);
        if (number >= states.size() || !states[number].block || at + states[number].words > size)
            break;
        State& state = states[number];
        const auto turn = static_cast<std::uint32_t>(pool[at] >> 32), item = static_cast<std::uint32_t>(pool[at + 1]);
        const std::uint32_t width = m_run.architecture.warpWidth;
        if (turn >= state.floor)
            state.samples.push_back({(pool[at + 1] >> 32 << 32) | item / width, turn, item % width, &pool[at] + 2});
        at += state.words;
    }
    std::vector<const State*> tests;
    for (State& state : states) {
        if (!state.block)
            continue;
        if (const auto& branch = state.block->branch;
            state.samples.empty() && state.block->parent && branch && branch->action == "loop")
            tests.push_back(&state);
        state.block->isSampled = state.floor > 0;
        analyseWarps(std::move(state.samples), state.program->regions, m_run.architecture, *state.block);
    }
    for (const State* test : tests)
        deriveLanesOfTest(test->kernel->blocks, *test->block);
}

} // namespace kiln

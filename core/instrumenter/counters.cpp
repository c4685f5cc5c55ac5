#include "core/instrumenter/counters.h"
#include "core/model/cuda.h"

#include <fmt/format.h>

#include <cmath>

namespace kiln::instrument {
namespace {

bool isPrime(std::uint32_t number)
{
    for (std::uint32_t divisor = 2; divisor * divisor <= number; ++divisor) {
        if (number % divisor == 0)
            return false;
    }
    return true;
}

} // namespace

std::size_t Counters::addBlock(Block block)
{
    m_blocks.push_back(std::move(block));
    return m_blocks.size() - 1;
}

std::string Counters::entry(std::size_t block)
{
    return fmt::format("KILN_BLOCK_{}", block);
}

std::string Counters::flush(const std::string& kernel)
{
    return "KILN_FLUSH_" + kernelIdentifier(kernel);
}

Counter& Counters::counterOf(std::size_t block)
{
    std::optional<std::uint32_t>& number = m_blocks[block].counter;
    if (!number) {
        number = m_counters.size();
        m_counters.push_back({.branch = m_blocks[block].branch});
    }
    return m_counters[*number];
}

std::uint32_t Counters::addByteCounter(std::size_t block)
{
    const std::size_t own = addBlock({m_blocks[block].function, m_blocks[block].isInKernel});
    counterOf(own);
    return *m_blocks[own].counter;
}

void Counters::addCall(std::size_t block, const ::clang::FunctionDecl* callee)
{
    m_calls.emplace_back(block, callee);
}

// Multiples of the square roots of primes spread evenly, so a sample of high turns covers every loop's whole range.
std::uint32_t Counters::newStep()
{
    do
        ++m_prime;
    while (!isPrime(m_prime));
    return static_cast<std::uint32_t>(std::ldexp(std::fmod(std::sqrt(m_prime), 1), 32)) & ~1U;
}

/// Also gives them their parents.
std::vector<std::uint32_t> Counters::countersOf(const ::clang::FunctionDecl* kernel,
                                                std::vector<Counter>& counters) const
{
    const auto nearest = [&](std::optional<std::size_t> block) {
        while (block && !m_blocks[*block].counter)
            block = m_blocks[*block].parent;
        return block ? m_blocks[*block].counter : std::nullopt;
    };
    std::vector<std::uint32_t> reached;
    std::vector<std::pair<const ::clang::FunctionDecl*, std::optional<std::size_t>>> functions{{kernel, {}}};
    for (std::size_t next = 0; next < functions.size(); ++next) {
        const auto [function, caller] = functions[next];
        const auto isOwn = [next, function = function](const Block& block) {
            return block.function == function && block.isInKernel == (next == 0);
        };
        for (const Block& block : m_blocks) {
            if (!isOwn(block) || !block.counter)
                continue;
            reached.push_back(*block.counter);
            counters[*block.counter].parent = nearest(block.parent ? block.parent : caller);
        }
        for (const auto& call : m_calls) {
            const auto isCallee = [&](const auto& known) { return known.first == call.second && known.second; };
            if (isOwn(m_blocks[call.first]) && std::ranges::none_of(functions, isCallee))
                functions.emplace_back(call.second, call.first);
        }
    }
    return reached;
}

std::string Counters::finish(InstrumentedProgram& program,
                             const std::map<std::string, const ::clang::FunctionDecl*>& kernels,
                             bool takesSamples) const
{
    program.counters = m_counters;
    std::string macros;
    for (std::size_t number = 0; number < m_blocks.size(); ++number) {
        const Block& block = m_blocks[number];
        std::string code = block.counter ? fmt::format("kiln_s->counts[{}]++", *block.counter) : "0";
        if (block.counter && takesSamples && !block.turn.empty())
            code += fmt::format(", {}kiln_sample(kiln_s, {}, {}, {})", block.sample.empty() ? "" : block.sample + " = ",
                                *block.counter, m_counters[*block.counter].sampleWords(), block.turn);
        macros += fmt::format("#define {} ((void)({}))\n", entry(number), code);
    }
    for (InstrumentedKernel& kernel : program.kernels) {
        kernel.counters = countersOf(kernels.at(kernel.name), program.counters);
        const std::size_t count = kernel.counters.size();
        macros += fmt::format("#define {} kiln_counts += kiln_count_row(kiln_s, {}, {});", flush(kernel.name),
                              counterRows(count), count);
        for (std::size_t i = 0; i < count; ++i)
            macros += fmt::format(" \\\n kiln_add_count(kiln_counts + {}, kiln_s->counts[{}]);", i * counterLanes,
                                  kernel.counters[i]);
        macros += "\n";
    }
    return macros;
}

} // namespace kiln::instrument

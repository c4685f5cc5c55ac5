#pragma once

#include "core/model/instrumentation.h"

#include <clang/AST/Decl.h>

#include <map>

namespace kiln::instrument {

/// The blocks of one draft. A block is code whose parts all run equally often. It gets a counter once it has something
/// to count, so its text begins with a macro that is defined when the whole draft is known.
class Counters
{
public:
    struct Block
    {
        const ::clang::FunctionDecl* function = nullptr;
        bool isInKernel = false; ///< a kernel that is also called has a second copy, as a helper
        std::string turn; ///< the variable that tells one execution from the others
        std::optional<std::size_t> parent{};
        std::optional<CodeSite> branch{};
        std::optional<std::uint32_t> counter{};
        std::string sample{}; ///< the variable with the position of this execution's sample
    };

    std::size_t addBlock(Block block);
    Block& block(std::size_t number) { return m_blocks[number]; }
    /// The expression that begins the block.
    static std::string entry(std::size_t block);
    Counter& counterOf(std::size_t block);
    /// A counter that the code adds bytes to.
    std::uint32_t addByteCounter(std::size_t block);
    void addCall(std::size_t block, const ::clang::FunctionDecl* callee);
    /// An even number by which a turn can advance, such that no sum of a few of them equals another.
    std::uint32_t newStep();

    /// The statement that adds a kernel's counts to its totals.
    static std::string flush(const std::string& kernel);
    /// Fills in the program's counters, and returns the definitions of the macros.
    std::string finish(InstrumentedProgram& program, const std::map<std::string, const ::clang::FunctionDecl*>& kernels,
                       bool takesSamples) const;

private:
    std::vector<std::uint32_t> countersOf(const ::clang::FunctionDecl* kernel, std::vector<Counter>& counters) const;

    std::vector<Block> m_blocks;
    std::vector<Counter> m_counters;
    std::vector<std::pair<std::size_t, const ::clang::FunctionDecl*>> m_calls;
    std::uint32_t m_prime = 5;
};

} // namespace kiln::instrument

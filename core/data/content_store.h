#pragma once

#include "core/data/generate.h"

#include <list>
#include <memory>

namespace kiln {

/// Gives what generators make, and keeps what was costly, so that an unchanged input is generated once.
class ContentStore
{
public:
    /// `budget` limits the bytes that are kept, apart from the files'.
    explicit ContentStore(std::uint64_t budget = defaultBudget())
        : m_budget(budget)
    {
    }

    /// An eighth of the machine's memory.
    static std::uint64_t defaultBudget();

    /// From now on keeps what this plan generates, as far as the budget goes, and nothing else.
    void keepFor(const Plan& plan);

    /// As many elements as fit `scratch`, from element `first` on: in it, or in the store until it next changes.
    std::span<const std::byte> get(const Generator& generator, const BufferLayout& layout, std::uint64_t first,
                                   std::span<std::byte> scratch);

    /// How much has been computed so far, not counting repeated patterns.
    std::uint64_t generatedBytes() const { return m_generated; }

    ArrayStore& arrays() { return m_arrays; }

private:
    struct Entry
    {
        Generator generator;
        BufferLayout layout;
        std::unique_ptr<std::byte[]> bytes; // NOLINT(modernize-avoid-c-arrays): a vector would zero them first
        std::uint64_t filled = 0; ///< bytes, from the start

        bool makes(const Generator& other, const BufferLayout& into) const;
    };

    std::uint64_t m_budget;
    std::uint64_t m_generated = 0;
    ArrayStore m_arrays;
    std::list<Entry> m_entries;
};

} // namespace kiln

#pragma once

#include "core/data/generate.h"

#include <list>
#include <memory>

namespace kiln {

/// Generates buffer contents and caches the costly ones, so that an unchanged input is generated only once.
class ContentStore
{
public:
    /// `budget` limits the cached bytes. The contents of data files do not count against it.
    explicit ContentStore(std::uint64_t budget = defaultBudget())
        : m_budget(budget)
    {
    }

    /// An eighth of the machine's memory.
    static std::uint64_t defaultBudget();

    /// From now on, caches only what this plan generates, within the budget.
    void keepFor(const Plan& plan);

    /// Returns as many elements from `first` on as fit `scratch`. They lie there, or in the cache until it changes.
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

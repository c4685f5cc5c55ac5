#include "core/data/content_store.h"

#include "core/os/process.h"

#include <utility>

namespace kiln {
namespace {

bool isCostly(const Generator& generator)
{
    return std::holds_alternative<Generator::Formula>(generator.form)
        || std::holds_alternative<Generator::Random>(generator.form);
}

} // namespace

bool ContentStore::Entry::makes(const Generator& other, const BufferLayout& into) const
{
    return layout.shape == into.shape && generator.form == other.form && sameLayout(layout.type, into.type);
}

std::uint64_t ContentStore::defaultBudget()
{
    return os::physicalMemory() / 8;
}

void ContentStore::keepFor(const Plan& plan)
{
    std::list<Entry> old = std::exchange(m_entries, {});
    std::uint64_t left = m_budget;
    const auto keep = [&](const Generator* generator, const BufferLayout& layout) {
        const auto isSame = [&](const Entry& entry) { return entry.makes(*generator, layout); };
        if (!generator || !isCostly(*generator) || layout.bytes() > left || std::ranges::any_of(m_entries, isSame))
            return;
        left -= layout.bytes();
        if (const auto known = std::ranges::find_if(old, isSame); known != old.end())
            m_entries.splice(m_entries.end(), old, known);
        else
            m_entries.push_back({*generator, layout});
    };
    for (const BufferPlan& buffer : plan.buffers)
        keep(buffer.init ? &*buffer.init : nullptr, buffer.layout);
    for (const CheckPlan& check : plan.checks)
        keep(std::get_if<Generator>(&check.expected), plan.buffers[check.buffer].layout);
}

std::span<const std::byte> ContentStore::get(const Generator& generator, const BufferLayout& layout,
                                             std::uint64_t first, std::span<std::byte> scratch)
{
    const std::uint64_t start = first * layout.type.size;
    const std::uint64_t end = start + scratch.size();
    if (const auto* array = std::get_if<Generator::Array>(&generator.form)) {
        if (const auto file = m_arrays.find(array->key); file != m_arrays.end() && end <= file->second.bytes.size())
            return file->second.bytes.subspan(start, scratch.size());
    }
    const auto entry =
        std::ranges::find_if(m_entries, [&](const Entry& kept) { return kept.makes(generator, layout); });
    const bool isKept = entry != m_entries.end() && start <= entry->filled;
    if (isKept && !entry->bytes)
        entry->bytes = std::make_unique_for_overwrite<std::byte[]>(layout.bytes()); // NOLINT(modernize-avoid-c-arrays)
    const std::span<std::byte> out = isKept ? std::span(entry->bytes.get() + start, scratch.size()) : scratch;
    if (isKept && end <= entry->filled)
        return out;
    generate(generator, layout, m_arrays, first, out);
    m_generated += isCostly(generator) ? out.size() : 0;
    if (isKept)
        entry->filled = end;
    return out;
}

} // namespace kiln

#include "core/tools/tuning/variant_queue.h"

namespace kiln {

void VariantQueue::assign(const std::string& programs, std::size_t worker)
{
    m_owners[programs] = worker;
    m_latest[worker] = programs;
}

std::optional<Variant> VariantQueue::take(std::size_t worker)
{
    auto found = std::ranges::find(m_waiting, m_latest[worker], &Variant::programs);
    if (found == m_waiting.end()) {
        found = std::ranges::find_if(m_waiting, [&](const Variant& variant) {
            const auto owner = m_owners.find(variant.programs);
            return owner == m_owners.end() || owner->second == worker;
        });
    }
    if (found == m_waiting.end())
        return {};
    Variant variant = std::move(*found);
    m_waiting.erase(found);
    assign(variant.programs, worker);
    return variant;
}

} // namespace kiln

#include "core/session/tuning/variant_queue.h"

namespace kiln {

void VariantQueue::assign(const std::string& programs, std::size_t lane)
{
    m_owners[programs] = lane;
    m_latest[lane] = programs;
}

std::optional<Variant> VariantQueue::take(std::size_t lane)
{
    auto found = std::ranges::find(m_waiting, m_latest[lane], &Variant::programs);
    if (found == m_waiting.end()) {
        found = std::ranges::find_if(m_waiting, [&](const Variant& variant) {
            const auto owner = m_owners.find(variant.programs);
            return owner == m_owners.end() || owner->second == lane;
        });
    }
    if (found == m_waiting.end())
        return {};
    Variant variant = std::move(*found);
    m_waiting.erase(found);
    assign(variant.programs, lane);
    return variant;
}

} // namespace kiln

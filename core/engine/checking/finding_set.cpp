#include "core/engine/checking/finding_set.h"

#include "core/model/limits.h"

namespace kiln {
namespace {

/// Of one line's findings, a write stands for the rest before a read does, and then the first work-item's.
auto rankOf(const Finding& finding)
{
    const Site& site = finding.sites.front();
    const bool isMerelyRead = finding.kind == FindingKind::OutOfBounds && site.role != "writes";
    return std::tuple(isMerelyRead, Shape(site.item.rbegin(), site.item.rend()), finding.message);
}

} // namespace

void FindingSet::add(Finding finding)
{
    const std::string key = causeOf(finding);
    const auto known = m_positions.find(key);
    if (known == m_positions.end()) {
        if (m_findings.size() == limits::findings) {
            m_isFull = true;
            return;
        }
        m_positions[key] = m_findings.size();
        m_findings.push_back(std::move(finding));
        return;
    }
    Finding& kept = m_findings[known->second];
    kept.addCountOf(finding);
    finding.count = kept.count;
    if (finding.instance->label == kept.instance->label && finding.instance->turn == kept.instance->turn
        && rankOf(finding) < rankOf(kept))
        kept = std::move(finding);
}

} // namespace kiln

#include "core/engine/simulation/finding_set.h"

#include "core/model/limits.h"

#include <fmt/format.h>

#include <set>

namespace kiln {
namespace {

std::string causeKeyOf(const Finding& finding)
{
    std::set<std::string> lines;
    for (const Site& site : finding.sites)
        lines.insert(fmt::format("{}:{}", site.file, site.line));
    const bool isBefore = finding.index.value_or(0) < 0;
    return fmt::format("{} {} {} {}", findingKindName(finding.kind), finding.buffer, isBefore, fmt::join(lines, " "));
}

/// Threads report in any order, so this ranks the findings of one cause to pick a stable one: a write before a read,
/// and then the first work-item.
auto rankOf(const Finding& finding)
{
    const Site& site = finding.sites.front();
    const bool isMerelyRead = finding.kind == FindingKind::OutOfBounds && site.role != "writes";
    return std::tuple(isMerelyRead, Shape(site.item.rbegin(), site.item.rend()), finding.message);
}

} // namespace

bool FindingSet::add(Finding finding)
{
    const std::string key = causeKeyOf(finding);
    const auto known = m_positions.find(key);
    if (known == m_positions.end()) {
        if (m_findings.size() == limits::findings) {
            m_isFull = true;
            return false;
        }
        m_positions[key] = m_findings.size();
        m_findings.push_back(std::move(finding));
        return true;
    }
    Finding& kept = m_findings[known->second];
    finding.count = ++kept.count;
    if (finding.instance->label == kept.instance->label && finding.instance->turn == kept.instance->turn
        && rankOf(finding) < rankOf(kept))
        kept = std::move(finding);
    return false;
}

} // namespace kiln

#pragma once

#include "core/model/findings.h"

#include <map>

namespace kiln {

/// Groups findings by their cause: the kind, the lines and the buffer.
class FindingSet
{
public:
    /// Causes beyond limits::findings are only noted as left out.
    void add(Finding finding);

    const std::vector<Finding>& findings() const { return m_findings; }
    bool isFull() const { return m_isFull; }

private:
    std::map<std::string, std::size_t> m_positions;
    std::vector<Finding> m_findings;
    bool m_isFull = false;
};

} // namespace kiln

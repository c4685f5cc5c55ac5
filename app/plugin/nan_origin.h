#pragma once

#include "app/plugin/oclgrind.h"

namespace kiln::plugin {

/// Remembers, for one work-group, the last instructions that made a NaN or an infinity out of other numbers.
class NanOrigins
{
public:
    void note(const oclgrind::WorkItem& item, const llvm::Instruction& instruction, const oclgrind::TypedValue& result);
    /// The work-item's own or else, since a value may come through local memory, another's. It may have no line.
    Site originFor(const oclgrind::WorkItem& item) const;

private:
    struct Origin
    {
        Site site;
        bool isFromFinite = false; ///< rather than a NaN from infinities
    };

    std::map<const oclgrind::WorkItem*, Origin> m_byItem;
    Origin m_latest;
};

} // namespace kiln::plugin

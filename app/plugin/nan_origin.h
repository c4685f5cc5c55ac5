#pragma once

#include "app/plugin/oclgrind.h"

namespace kiln::plugin {

/// Remembers, for one work-group, the last instructions that made a NaN or an infinity out of other numbers.
class NanOrigins
{
public:
    void note(const oclgrind::WorkItem& item, const llvm::Instruction& instruction, const oclgrind::TypedValue& result);
    /// Returns this work-item's origin, else another's, as a value may come through local memory. It may have no line.
    Site originFor(const oclgrind::WorkItem& item) const;

private:
    struct Origin
    {
        Site site;
        bool isFromFinite = false; ///< false for a NaN that was made from infinities
    };

    std::map<const oclgrind::WorkItem*, Origin> m_byItem;
    Origin m_latest;
};

} // namespace kiln::plugin

#pragma once

#include "core/tools/profiling/profile.h"

namespace kiln {

/// The modelled cost of things that a warp does, in cycles of a compute unit. Only the ratios matter.
struct CostModel
{
    explicit CostModel(const Architecture& architecture);

    double of(const AccessProfile& access) const { return access.cost * (access.hasBanks ? pass : sector); }
    double excessOf(const AccessProfile& access) const
    {
        return (access.cost - access.fewest) * (access.hasBanks ? pass : sector);
    }

    double operation, sector, pass;
    double doubleFlop; ///< beyond a float's, with its conversions
    double stackAccess; ///< to a private variable that is not in registers
};

/// Adds up a kernel's blocks by line, by access and by branch. Without `hasStack`, private arrays cost nothing.
KernelProfile tallyKernel(const ObservedKernel& observed, const Architecture& architecture, bool hasStack);

} // namespace kiln

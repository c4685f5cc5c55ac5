#pragma once

#include "core/model/signature.h"
#include "core/model/workspace.h"

namespace kiln {

/// How far a kernel goes into its pointers, with a guessed launch's arguments as they stand.
struct LaunchReach
{
    const Workspace& workspace;
    const KernelInfo& kernel;
    const LaunchSpec& launch; ///< its arguments are named, in the order of the parameters

    /// The formula's value, or 1 if that is no positive size.
    std::uint64_t sizeOf(const Formula& formula) const;
    /// The number of elements that the kernel was seen to reach through a pointer.
    std::uint64_t of(const Parameter& parameter, const std::vector<Formula>& global,
                     const std::vector<Formula>& local) const;
    /// The argument for a __local pointer. `local` is empty if the driver chooses the group.
    Value localArgument(const Parameter& parameter, std::vector<Formula> local) const;
};

} // namespace kiln

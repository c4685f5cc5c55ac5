#pragma once

#include "core/model/signature.h"
#include "core/model/workspace.h"

namespace kiln {

/// How a launch was cut into work-groups. Dimension 0 comes first.
struct WorkGroups
{
    std::string kernel; ///< empty if there is no launch
    Shape global, local, offset; ///< `local` is empty where the driver chose it
    bool wroteBuffer = false;
    bool isKnown = true; ///< false if the sizes change between a loop's iterations
};

/// Returns the work-groups of the last enabled launch that could write to the buffer, else of the current launch.
WorkGroups workGroupsOf(const Workspace& workspace, const std::vector<ProgramInfo>& programs, const std::string& buffer,
                        std::size_t currentLaunch);

} // namespace kiln

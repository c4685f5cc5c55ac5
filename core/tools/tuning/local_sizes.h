#pragma once

#include "core/model/device.h"
#include "core/model/signature.h"
#include "core/tools/tuning/space.h"

namespace kiln {

/// The local sizes that are worth trying for a launch. Where a dimension's is a param, that param is the axis, so that
/// whatever else follows it still does.
Space localSpaceOf(const Workspace& workspace, std::size_t launch, const KernelInfo& kernel, const DeviceInfo& device);

/// The launch's local size in one dimension as it stands, or "auto".
std::string localValueOf(const Workspace& workspace, std::size_t launch, std::uint32_t dimension);

/// Gives the launch the local sizes among a variant's values, before its params are set. A global size that was rounded
/// up to the old one follows, and __local arguments grow with the group.
void resizeGroups(Workspace& workspace, std::size_t launch, const std::vector<TuneAxis>& axes,
                  const std::vector<std::string>& values);

} // namespace kiln

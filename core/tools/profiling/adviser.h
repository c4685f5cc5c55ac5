#pragma once

#include "core/tools/profiling/profile.h"

namespace kiln {

/// What would make the kernels faster, the greatest gain first. docs/profile.md gives the thresholds.
std::vector<Advice> adviceFor(const Profile& profile);

/// A part of adviceFor(). Its gains are shares of the kernel's own cost.
std::vector<Advice> adviceOnAccesses(const KernelProfile& kernel, const Architecture& architecture);

} // namespace kiln

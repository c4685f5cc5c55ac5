#pragma once

#include "core/tools/profiling/profile.h"

// Pairs the parts of two profiles, between which the source may have changed.

namespace kiln {

/// The kernel of the same name, or else the baseline's only one if `profile` has only one too. May be null.
const KernelProfile* counterpartOf(const KernelProfile& kernel, const Profile& profile, const Profile& baseline);

/// The line with the same text; among several, the one in the same position. May be null.
const LineProfile* counterpartOf(const LineProfile& line, const KernelProfile& kernel, const KernelProfile& baseline);

/// "−75%" or "8.0×"; empty if a figure is missing or they are the same.
std::string describeChange(std::optional<double> before, std::optional<double> after);

/// The baseline's advice that the profile no longer has for that kernel.
std::vector<Advice> curedAdvice(const Profile& profile, const Profile& baseline);

} // namespace kiln

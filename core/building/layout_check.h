#pragma once

#include "core/building/report.h"

namespace kiln {

/// Confirms that a device lays structs out as libclang does, since PoCL silently accepts an argument of any size. If a
/// source has an #if that libclang cannot evaluate as the driver does, it also confirms each typedef's type.
class LayoutCheck
{
public:
    /// Checks the structs that the plan's launches pass. A mismatch is an Error, and a check that the device cannot run
    /// adds a warning. Checking costs a build, so it is done once for each device and set of declarations.
    void confirm(const Plan& plan, Report& report, const Target& target, const Control& control);

private:
    std::map<std::string, Outcome> m_answers;
};

} // namespace kiln

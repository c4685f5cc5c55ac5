#pragma once

#include "core/building/report.h"

namespace kiln {

/// Confirms that a device lays structs out as libclang does. PoCL would take an argument of any size without a word.
/// Where a source has a condition that libclang cannot mirror, it also confirms what each typedef stands for.
class LayoutCheck
{
public:
    /// For the structs that the plan's launches pass. A mismatch is an Error; a question that the device cannot answer
    /// adds a warning. It costs a build, so each is asked once for a device and a program's declarations.
    void confirm(const Plan& plan, Report& report, const Target& target, const Control& control);

private:
    std::map<std::string, Outcome> m_answers;
};

} // namespace kiln

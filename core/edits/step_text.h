#pragma once

#include "core/model/workspace.h"

// A step in a few words, for lists.

namespace kiln {

struct StepText
{
    std::string name; ///< the kernel, or the kind of step
    std::string detail; ///< "W, H" for a launch, "a → b" for a copy
};

StepText describe(const Step& step);
/// "blur", "copy a → b", "repeat 10 as t"
std::string titleOf(const Step& step);
/// "#fill on upload after go"; empty if it has no id, queue or waits.
std::string orderingOf(const Step& step);

} // namespace kiln

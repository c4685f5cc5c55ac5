#pragma once

#include "core/session/building/builder.h"

namespace kiln {

/// Takes a job from source text to results: the one path that the window and the command line share. Calls block, and
/// come from one thread at a time.
class Pipeline
{
public:
    /// Never throws. `target` may be null only for Goal::Inspect.
    Report perform(Goal goal, const Job& job, const Target* target, const Control& control);

private:
    Builder m_builder;
};

} // namespace kiln

#pragma once

#include "core/building/builder.h"
#include "core/building/instrumenting.h"
#include "core/building/layout_check.h"

namespace kiln {

struct PreparedRun;

/// Takes a job from source text to results: the one path that the window and the command line share. Calls block, and
/// come from one thread at a time.
class Pipeline
{
public:
    /// Never throws. `target` may be null only for Goal::Inspect.
    Report perform(Goal goal, const Job& job, const Target* target, const Control& control);
    /// The first part of perform(), which throws an Error on failure. It builds, and returns the plan unless the goal
    /// needs none or a source has errors.
    std::optional<PreparedRun> prepare(Goal goal, const Job& job, const Target* target, const Control& control,
                                       Report& report);
    Instrumenter& instrumenter() { return m_instrumenter; }

private:
    void reach(Goal goal, const Job& job, const Target* target, const Control& control, Report& report);

    Builder m_builder;
    LayoutCheck m_layouts;
    Instrumenter m_instrumenter;
};

} // namespace kiln

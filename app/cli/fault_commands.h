#pragma once

#include "app/cli/answer.h"
#include "app/cli/options.h"

// The commands that look for faults. Each adds to the answer, and gives its report.

namespace kiln::cli {

struct FaultContext
{
    const Options& options;
    Answer& answer;
    Pipeline& pipeline;
    const Job& job;
    const Target& target;
    const Control& control;
};

Report checkCommand(const FaultContext& context);
Report findNanCommand(const FaultContext& context);
Report compareCommand(const FaultContext& context);
Report debugCommand(const FaultContext& context);

/// For `compare`, where "local/SEL" is on this machine even with --host.
Target comparedTarget(const Options& options, const std::string& selector, Answer& answer);

} // namespace kiln::cli

#pragma once

#include "core/tools/checking/preparation.h"

namespace kiln {

/// A run whose kernels are instrumented copies, ready for a SteppedRun.
struct InstrumentedJob
{
    PreparedRun run;
    StepSetup setup;
    std::vector<std::string> notes;
    std::vector<std::string> sourceless; ///< the programs that run as they are, since they are compiled code
};

struct InstrumentedJobOptions
{
    Instrumentation instrumentation = Instrumentation::Full;
    bool isPartial = false;
    std::string program{}; ///< the only one to instrument, if it is not empty
    bool hasGpuSizes = false; ///< see chooseLocalSizes()
};

/// Builds the copies in `target`'s worker, which is of the report's device. `run` and `report` come from planFor().
InstrumentedJob instrumentJob(Pipeline& pipeline, PreparedRun run, const Report& report,
                              const InstrumentedJobOptions& options, const Target& target, const Control& control);

} // namespace kiln

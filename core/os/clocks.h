#pragma once

// Processor time, in nanoseconds.

namespace kiln::os {

/// Of all the threads of this process.
double processorTime();

/// What the scheduler has counted for this process. It costs far more to read than processorTime().
struct ProcessTimes
{
    double running = 0;
    double waiting = 0; ///< ready to run, while the processors had other work
};

ProcessTimes processTimes();

} // namespace kiln::os

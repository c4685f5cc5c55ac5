#pragma once

#include "core/building/report.h"

namespace kiln {

/// Which worker is asked for the values of macros that are not yet cached.
enum class MacroWorker {
    Shared, ///< the target's own worker, for the thread that builds and runs there
    Spare, ///< a temporary worker, for a thread that only reads source
};

/// The value for ProgramSource::driverMacros. The driver gives it by running a small kernel that is built with the
/// program's options, once for each device, set of options and name. A program that tests none of a driver's macros
/// asks nothing. If the driver gives no answer, this throws an Error.
std::string driverMacrosFor(const ProgramSource& program, const Target& target, MacroWorker worker,
                            const Control& control);

} // namespace kiln

#pragma once

#include "core/model/device.h"
#include "core/model/instrumentation.h"
#include "core/model/program.h"

namespace kiln {

/// Writes a copy of a program in which the chosen kernels call hooks. Throws an Error if Clang cannot read the program.
InstrumentedProgram instrumentProgram(const ProgramSource& program, const Dialect& dialect,
                                      const InstrumenterOptions& options);

} // namespace kiln

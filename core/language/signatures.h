#pragma once

#include "core/model/device.h"
#include "core/model/program.h"

namespace kiln {

/// Reads a program's kernels and types. Errors in the source do not throw: whatever could be read is returned.
SourceReading readSignatures(const ProgramSource& program, const Dialect& dialect);

} // namespace kiln

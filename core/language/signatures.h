#pragma once

#include "core/model/device.h"
#include "core/model/program.h"

namespace kiln {

/// A program's kernels and types. Errors in the source are no exception: whatever could be read is returned.
SourceReading readSignatures(const ProgramSource& program, const Dialect& dialect);

} // namespace kiln

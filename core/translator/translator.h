#pragma once

#include "core/model/cuda.h"
#include "core/model/device.h"

namespace kiln {

/// The kernels of a CUDA program, and all that they use, in OpenCL C 1.2.
Translation translateCuda(const ProgramSource& program, const Dialect& dialect);

} // namespace kiln

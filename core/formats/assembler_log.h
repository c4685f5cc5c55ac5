#pragma once

#include "core/model/signature.h"

namespace kiln {

/// Adds the registers, stack and spills that NVIDIA's assembler logs to the kernels' resources.
void readAssemblerFigures(std::string_view log, std::vector<KernelInfo>& kernels);

} // namespace kiln

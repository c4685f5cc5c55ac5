#pragma once

#include "core/model/signature.h"

namespace kiln {

/// Adds the registers, stack and spills that NVIDIA's assembler logs to the kernels' resources.
void readAssemblerFigures(std::string_view log, std::vector<KernelInfo>& kernels);

/// The registers, local memory, stack and spills that Clang's assembly for an AMD GPU gives for a kernel.
std::optional<KernelResources> resourcesInAmdCode(std::string_view assembly, std::string_view kernel);

} // namespace kiln

#pragma once

#include "core/translator/unit.h"

namespace kiln::cuda {

struct ListedKernel
{
    std::string name; ///< as a workspace has it
    const FunctionDecl* function = nullptr;
    std::optional<Refusal> refusal{}; ///< why it cannot even be found; it may then have no function
    Shape block{}; ///< of the source's first launch with a constant one
    bool isOptional = false; ///< it stands for a template that has no instance
};

/// Source that names each instance of a kernel template which the program or its workspace seems to want.
///
/// Clang drops a launch whose host code has an error. So whatever looks like an instance of a kernel template is
/// named once more, and Clang decides whether it is one.
std::string instantiationsFor(const CudaUnit& unit, const ProgramSource& program);

/// The kernels in source order, with a template's instances in its place, and then those that the workspace asks for.
/// The unit must have been read with the instantiations.
std::vector<ListedKernel> listKernels(const CudaUnit& unit, const ProgramSource& program);

/// "_float_256"
std::string templateTagOf(const FunctionDecl* function);

} // namespace kiln::cuda

#pragma once

#include "core/edits/step_paths.h"
#include "core/model/signature.h"

// Guessing for a launch that has other steps around it, with which it shares its buffers.

namespace kiln {

/// Whether the steps are just one launch, so that no other can depend on what is guessed for it.
bool isLoneLaunch(const Workspace& workspace);

/// Every buffer's name: first those of the launch nearest before the gap, with its likely output ahead.
std::vector<std::string> buffersByRecency(const Workspace& workspace, const StepPath& gap);

/// The buffer for a guessed argument. One that it has stays, and is renewed only where it no longer fits; otherwise it
/// gets one that fits, or else `fresh`. `reach` is the number of elements that the kernel was seen to use, or 0.
std::string shareBuffer(Workspace& workspace, std::size_t launchNumber, const KernelInfo& kernel, std::size_t position,
                        BufferSpec fresh, std::uint64_t reach);

/// Where a launch's kernel has gone and one that nothing launches has just its parameters, takes that for a new name.
void followRenamedKernels(Workspace& workspace, const ProgramInfo& program);

} // namespace kiln

#pragma once

#include "core/edits/references.h"

namespace kiln {

/// The kernels that no variant launches, and that take the same parameters as the first launch's.
std::vector<LaunchSpec> alternativeKernels(const Workspace& workspace, const Programs& programs);

/// Adds a variant that launches a kernel on the buffers of the chosen variant's first launch, and chooses it. The
/// workspace's steps become its first variant, if it had none.
void addKernelAsVariant(Workspace& workspace, const Programs& programs, const LaunchSpec& kernel);
/// Adds a copy of the chosen variant, or of the workspace's steps, and chooses it.
void duplicateVariant(Workspace& workspace);
/// Checks that expect the variant follow its new name. `params` are all that it has of its own.
void changeVariant(Workspace& workspace, const std::string& name, const std::string& newName, const SizeSpec& params);
/// The checks that expect it go too. The last variant's steps and params become the workspace's.
void removeVariant(Workspace& workspace, const std::string& name);
SizeSpec ownParamsOf(Workspace workspace, const std::string& name);

/// Sizes that often show mistakes, and that the workspace lacks: 1, primes, and those around a work-group's size.
std::vector<SizeSpec> awkwardSizes(const Workspace& workspace, const Programs& programs);

} // namespace kiln

#pragma once

#include "core/model/signature.h"
#include "core/model/workspace.h"

// Changes to a launch, as a form makes them. Each clears the guess mark of what it sets.

namespace kiln {

/// Null if no program has it, or several do.
const KernelInfo* kernelOf(const LaunchSpec& launch, const std::vector<ProgramInfo>& programs);

/// `field` is "global", "local" or "offset".
void setLaunchSize(LaunchSpec& launch, const std::string& field, std::vector<Formula> formulas);
const std::vector<Formula>& launchSize(const LaunchSpec& launch, std::string_view field);

/// By name or by position, whichever the launch uses.
void setArgument(LaunchSpec& launch, const KernelInfo& kernel, std::size_t position, Value value);

/// Whether the launch gives exactly the kernel's parameters.
bool fitsSignature(const LaunchSpec& launch, const KernelInfo& kernel);

/// Whether an argument is {"type": …, "value": …}, and not a struct with fields of those names.
bool isTypedValue(const Value& argument, const Type& type);
/// Brings each struct that is given to its type, as fitted() does.
void fitStructs(LaunchSpec& launch, const KernelInfo& kernel);

} // namespace kiln

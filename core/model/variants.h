#pragma once

#include "core/model/workspace.h"

// A workspace's variants and sizes. In memory, the chosen variant is applied: its steps and params stand in the
// workspace's place, and its own entry keeps only the names of its params. In a file, none is applied.

namespace kiln {

/// Applies the chosen variant of a workspace as its file has it. If none is named, that is the first.
void applyChosenVariant(Workspace& workspace);
/// The reverse: gives the workspace as its file has it.
void retractChosenVariant(Workspace& workspace);

/// Throws an Error that suggests a name.
const VariantSpec& variantNamed(const Workspace& workspace, std::string_view name);
/// Returns the workspace with another variant chosen. An empty name changes nothing.
Workspace withVariant(Workspace workspace, const std::string& name);
void checkVariantName(const std::string& name);

/// Puts "variants.NAME" before a place that lies in the chosen variant's steps.
std::string placeInFile(const std::string& place, const Workspace& workspace);

/// The steps of the workspace and of each variant.
std::vector<std::vector<Step>*> stepListsOf(Workspace& workspace);
/// Likewise their params.
std::vector<std::vector<Param>*> paramListsOf(Workspace& workspace);

/// Gives an existing param another value in the workspace and in each variant that has it, as --set does.
void setParamInAll(Workspace& workspace, std::string_view name, const std::string& value);
Workspace atSize(Workspace workspace, const SizeSpec& size);
/// "W = 1, H = 3"
std::string describe(const SizeSpec& size);
/// Reads what describe() writes.
SizeSpec parseSettings(std::string_view text);

/// Gives every path that one with ${NAME} stands for, in any variant and at any size.
std::vector<std::string> expansionsOf(const std::string& path, const Workspace& workspace);

} // namespace kiln

#pragma once

#include "core/model/signature.h"
#include "core/model/workspace.h"

namespace kiln {

/// Makes a launch fit its kernel's signature. What the user gave stays; the rest, with the params and buffers that it
/// needs, is guessed and marked so. docs/workspace.md gives the rules.
void guessLaunch(Workspace& workspace, std::size_t launchNumber, const KernelInfo& kernel);
/// For a launch that the user has just added: it takes the workspace's buffers where they fit, even as its only step.
void guessAddedLaunch(Workspace& workspace, std::size_t launchNumber, const KernelInfo& kernel);

/// Gives the workspace around a bare source file its one launch, or brings that up to date. With no `kernel` named, it
/// is the one launched so far, else the first whose parameters Kiln can fill. Once the user has added steps, they
/// all stay, with their kernels and buffers, and each launch follows its own signature.
void guessWorkspace(Workspace& workspace, const ProgramInfo& program, const std::string& kernel);

} // namespace kiln

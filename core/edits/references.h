#pragma once

#include "core/model/signature.h"
#include "core/model/workspace.h"

// What renaming or removing a buffer and a param have in common. Only the signatures tell which of the two a word in an
// argument is. What such an edit changes is no longer a guess, or the next guess would put the old name back.

namespace kiln {

using Programs = std::vector<ProgramInfo>;
/// In words, such as "the argument x of saxpy".
using Uses = std::vector<std::string>;

bool isWordCharacter(unsigned char character);
/// Refuses what is no identifier.
void checkName(const std::string& name);

/// `parameter` is null if the signature does not tell.
bool namesBuffer(const Value& argument, const Parameter* parameter, const Workspace& workspace);

/// `change` tells whether it changed the argument, which then counts as a use and as no guess.
void changeArguments(LaunchSpec& launch, const Programs& programs, Uses& uses,
                     const std::function<bool(Value&, const Parameter*)>& change);

Uses withoutRepeats(const Uses& uses);

} // namespace kiln

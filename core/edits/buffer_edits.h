#pragma once

#include "core/edits/references.h"

namespace kiln {

/// Refuses a name that a buffer cannot be given. It may always keep its `own`.
void checkBufferName(const Workspace& workspace, const std::string& name, const std::string& own = {});
/// A free name, as near to the wish as can be: "my photo" gives "my_photo", then "my_photo_2".
std::string freeBufferName(const Workspace& workspace, std::string_view wish);

void renameBuffer(Workspace& workspace, const Programs& programs, const std::string& name, const std::string& newName);

/// All that removeBuffer() affects.
Uses usesOfBuffer(const Workspace& workspace, const Programs& programs, const std::string& name);
/// Its sub-buffers, checks, swaps, copies, resets and reads go with it. Arguments keep the name, so that nothing runs
/// until each has another buffer: null in its place would crash the kernel.
void removeBuffer(Workspace& workspace, const std::string& name);

} // namespace kiln

#pragma once

#include "core/model/workspace.h"
#include "widgets/common/controllers.h"

namespace kiln {

/// If `init` names a Python function for this buffer, opens its file in the editor. A file that does not exist yet is
/// made, with the beginning of the function.
void openPythonOf(const Controllers<Document, Navigation>& context, const Init& init, const std::string& buffer);

} // namespace kiln

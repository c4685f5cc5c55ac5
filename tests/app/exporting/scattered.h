#pragma once

#include "tests/support/scratch.h"

namespace kiln::test {

/// Sources and data that lie above and beside the workspace, and share their names. project/work/w.kiln passes.
void scatter(const Scratch& files);

} // namespace kiln::test

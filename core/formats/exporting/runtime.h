#pragma once

#include "core/formats/exporting/script.h"
#include "core/formats/outputs/new_files.h"

namespace kiln {

/// Adds the files that are the same beside every host program: those of the folder `runtime`.
void addRuntime(HostLanguage language, NewFiles& files);

} // namespace kiln

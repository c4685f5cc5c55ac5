#pragma once

#include "core/formats/exporting/script.h"
#include "core/formats/outputs/new_files.h"

namespace kiln {

/// Adds the support files that every host program needs, which come from the folder `runtime`.
void addRuntime(HostLanguage language, NewFiles& files);

} // namespace kiln

#include "core/formats/exporting/runtime.h"

namespace kiln {

void addRuntime(HostLanguage language, NewFiles& files)
{
    if (language == HostLanguage::Python) {
        return files.add("host.py",
#include "host.py.inc"
        );
    }
    files.add("host.hpp",
#include "host.hpp.inc"
    );
    files.add("host.cpp",
#include "host.cpp.inc"
    );
    files.add("CMakeLists.txt",
#include "CMakeLists.txt.inc"
    );
}

} // namespace kiln

#include "core/formats/exporting/runtime.h"

namespace kiln {

void addRuntime(HostLanguage language, NewFiles& files)
{
    if (language == HostLanguage::Python) {
        return files.add("host.py",
#include "host.py.in.inc"
        );
    }
    files.add("host.hpp",
#include "host.hpp.in.inc"
    );
    files.add("host.cpp",
#include "host.cpp.in.inc"
    );
    files.add("CMakeLists.txt",
#include "CMakeLists.txt.in.inc"
    );
}

} // namespace kiln

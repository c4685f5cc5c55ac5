#include "core/model/trace_layout.h"

namespace kiln {

int lineWithCode(std::span<const TraceSite> sites, std::string_view file, int line)
{
    int around = 0, next = 0;
    for (const TraceSite& site : sites) {
        if (site.file != file)
            continue;
        if (site.line <= line && line <= site.lastLine)
            around = std::max(around, site.line);
        if (site.line > line && (next == 0 || site.line < next))
            next = site.line;
    }
    return around > 0 ? around : next;
}

} // namespace kiln

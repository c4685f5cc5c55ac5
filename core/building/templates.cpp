#include "core/building/templates.h"

#include "core/model/params.h"
#include "core/sources/sources.h"
#include "core/sources/text_map.h"

#include <set>

namespace kiln {

void placeInTemplates(std::vector<Diagnostic>& diagnostics, const Job& job, const Scope& scope)
{
    std::set<std::string> paths;
    for (const ProgramSpec& program : job.workspace->programs) {
        for (std::size_t i = 0; program.isTemplate && i < program.sources.size(); ++i)
            paths.insert(job.files.resolve(program.sources[i]));
    }
    for (const std::string& path : paths) {
        if (std::ranges::count(diagnostics, path, &Diagnostic::file) == 0)
            continue;
        const std::string written = contentOf(path, job.files);
        const std::string compiled = substitute(written, scope);
        const TextMap map(written, scope);
        for (Diagnostic& diagnostic : diagnostics) {
            if (diagnostic.file != path || diagnostic.line < 1)
                continue;
            const auto place =
                lineAndColumn(written, map.toWritten(offsetOf(compiled, {diagnostic.line, diagnostic.column})));
            diagnostic.line = place.line;
            diagnostic.column = diagnostic.column > 0 ? place.column : 0;
        }
    }
}

} // namespace kiln

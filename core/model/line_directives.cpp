#include "core/model/line_directives.h"

#include "core/model/cuda.h"
#include "core/model/source_lines.h"

namespace kiln {

std::optional<ProgramSource> withoutLineDirectives(const ProgramSource& program)
{
    std::optional<ProgramSource> plain;
    if (translationIn(program))
        return plain;
    for (std::size_t i = 0; i < program.files.size(); ++i) {
        forEachSourceLine(program.files[i].text, [&](const SourceLine& line) {
            const std::string_view word = line.directive();
            if (word != "line" && (word.empty() || word[0] < '0' || word[0] > '9'))
                return;
            if (!plain)
                plain = program;
            for (char& c : std::span(plain->files[i].text).subspan(line.begin, line.end - line.begin))
                c = c == '\n' || c == '\r' ? c : ' ';
        });
    }
    return plain;
}

bool readsItsOwnPlace(const ProgramSource& program)
{
    const auto reads = [](std::string_view text) {
        return std::ranges::any_of(std::array{"__LINE__", "__FILE_", "__builtin_LINE", "__builtin_FILE"},
                                   [&](const char* name) { return text.find(name) != std::string_view::npos; });
    };
    return reads(program.prelude) || std::ranges::any_of(program.files, reads, &SourceFile::text);
}

} // namespace kiln

#include "core/model/cuda.h"

#include "core/model/text.h"

#include <charconv>

namespace kiln {
namespace {

constexpr std::string_view translationSuffix = ".translated.cl";
constexpr std::string_view lineMark = "#line ";

std::string_view nextLine(std::string_view& text)
{
    const std::string_view line = text.substr(0, std::min(text.find('\n'), text.size() - 1) + 1);
    text.remove_prefix(line.size());
    return line;
}

} // namespace

std::string withoutRenaming(std::string_view name)
{
    return std::string(name.substr(name.starts_with(renamedPrefix) ? renamedPrefix.size() : 0));
}

bool isCuda(const ProgramSource& program)
{
    return std::ranges::any_of(program.sources,
                               [](const std::string& path) { return lowerCase(path).ends_with(".cu"); });
}

ProgramSource withTranslation(ProgramSource program, std::string text)
{
    const std::string last = *std::find_if(program.sources.rbegin(), program.sources.rend(),
                                           [](const std::string& path) { return isCuda({.sources = {path}}); });
    program.prelude.clear();
    program.sources = {last + std::string(translationSuffix)};
    program.files.push_back({program.sources.front(), std::move(text)});
    return program;
}

void defineCheckedMacro(ProgramSource& program)
{
    program.prelude += fmt::format("#define {} 1\n", checkedMacro);
}

bool isChecked(const ProgramSource& program)
{
    return program.prelude.ends_with(fmt::format("#define {} 1\n", checkedMacro));
}

bool isTranslation(std::string_view path)
{
    return lowerCase(path).ends_with(".cu" + std::string(translationSuffix));
}

const SourceFile* translationIn(const ProgramSource& program)
{
    const auto found = std::ranges::find_if(program.files, isTranslation, &SourceFile::path);
    return found == program.files.end() ? nullptr : &*found;
}

void traceToCuda(const SourceFile& translation, std::string& file, int& line)
{
    if (file != translation.path)
        return;
    file.resize(file.size() - translationSuffix.size());
    std::string_view text = translation.text;
    int origin = 0; // nothing before the first function has a line of its own
    for (int number = 1; number < line && !text.empty(); ++number) {
        const std::string_view next = nextLine(text);
        origin += origin > 0 ? 1 : 0;
        if (next.starts_with(lineMark)) {
            const char* end = std::from_chars(next.begin() + lineMark.size(), next.end(), origin).ptr;
            file = replaced(std::string_view(end + 2, next.end() - 2), "\\\\", "\\");
        }
    }
    line = origin;
}

std::string readableTranslation(std::string_view text)
{
    std::string readable;
    while (!text.empty()) {
        if (const std::string_view line = nextLine(text); !line.starts_with(lineMark))
            readable += line;
    }
    return readable;
}

} // namespace kiln

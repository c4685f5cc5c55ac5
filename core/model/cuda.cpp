#include "core/model/cuda.h"

#include "core/model/text.h"

#include <charconv>
#include <functional>

namespace kiln {
namespace {

constexpr std::string_view translationSuffix = ".translated.cl";
constexpr std::string_view instancePrefix = "_cu_instance_";
constexpr std::string_view lineMark = "#line ";

std::string_view nextLine(std::string_view& text)
{
    const std::string_view line = text.substr(0, std::min(text.find('\n'), text.size() - 1) + 1);
    text.remove_prefix(line.size());
    return line;
}

bool isCudaSource(const ProgramSource& program, const std::string& path)
{
    const std::string name = lowerCase(path);
    const auto endsIn = [&](std::initializer_list<std::string_view> endings) {
        return std::ranges::any_of(endings, [&](std::string_view ending) { return name.ends_with(ending); });
    };
    const SourceFile* file = endsIn({".py", ".cpp", ".cc", ".cxx", ".hpp"}) ? program.file(path) : nullptr;
    return endsIn({".cu", ".cuh"}) || (file && file->text.find("__global__") != std::string::npos);
}

} // namespace

std::string kernelIdentifier(std::string_view name)
{
    if (!contains(name, '<'))
        return std::string(name);
    std::string identifier(instancePrefix);
    for (const unsigned char c : name)
        identifier += std::isalnum(c) ? fmt::format("{:c}", c) : fmt::format("_{:02x}", c);
    return identifier;
}

std::string withoutRenaming(std::string_view name)
{
    if (!name.starts_with(instancePrefix))
        return std::string(name.substr(name.starts_with(renamedPrefix) ? renamedPrefix.size() : 0));
    std::string written;
    for (std::size_t at = instancePrefix.size(); at < name.size(); ++at) {
        auto code = static_cast<unsigned char>(name[at]);
        if (code == '_' && at + 2 < name.size()) {
            std::from_chars(&name[at + 1], &name[at + 1] + 2, code, 16);
            at += 2;
        }
        written += static_cast<char>(code);
    }
    return written;
}

std::optional<Type> narrowFloatNamed(std::string_view structName)
{
    const std::string name = withoutRenaming(structName);
    const bool isNarrow =
        name != structName && contains(std::array{"half", "half2", "bfloat16", "bfloat162"}, std::string_view(name));
    return isNarrow ? builtinType(name) : std::nullopt;
}

bool isCuda(const ProgramSource& program)
{
    return std::ranges::any_of(program.sources, std::bind_front(isCudaSource, std::cref(program)));
}

ProgramSource withTranslation(ProgramSource program, std::string text)
{
    const std::string last = *std::find_if(program.sources.rbegin(), program.sources.rend(),
                                           std::bind_front(isCudaSource, std::cref(program)));
    program.instances.clear();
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
    return path.ends_with(translationSuffix);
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

#include "app/cli/source_lines.h"

#include "core/model/text.h"

#include <charconv>

namespace kiln::cli {
namespace {

std::string sourceNamed(std::string_view flag, const std::string& name, const Report& report)
{
    std::vector<std::string> known;
    for (const std::filesystem::path file : report.files) {
        if (std::error_code missing;
            file.string().ends_with("/" + name) || std::filesystem::equivalent(file, name, missing))
            return file;
        known.push_back(file.filename());
    }
    refuse("{}: There is no source {}. {}", flag, inQuotes(name), suggestion(name, known));
}

} // namespace

Breakpoint lineNamed(std::string_view flag, const std::string& text, const Report& report, const LaunchPlan& launch)
{
    const std::size_t colon = text.rfind(':');
    const std::string_view digits = std::string_view(text).substr(colon + 1);
    Breakpoint place{findNamed(findNamed(report.programs, launch.program)->kernels, launch.kernel)->file};
    if (std::from_chars(digits.begin(), digits.end(), place.line).ptr != digits.end() || place.line < 1)
        refuse("{} takes LINE or FILE:LINE, not {}.", flag, inQuotes(text));
    if (colon != std::string::npos)
        place.file = sourceNamed(flag, text.substr(0, colon), report);
    for (const auto& program : report.built) {
        const ProgramSource source = joinedSource(program->units);
        if (const SourceFile* file = source.file(place.file);
            file
            && place.line > std::max(std::ranges::count(file->text, '\n'), std::ranges::count(file->text, '\r')) + 1)
            refuse("{}: {} has no line {}.", flag, file->path, place.line);
    }
    return place;
}

} // namespace kiln::cli

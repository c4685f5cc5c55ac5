#include "core/tools/assist/driver_marks.h"

#include "core/model/text.h"
#include "core/sources/text_map.h"

namespace kiln {
namespace {

constexpr std::size_t mostMarks = 200;

} // namespace

std::optional<std::vector<CodeMark>> driverMarks(const Report& report, const Job& job, const std::string& file)
{
    const bool hasFailed = report.outcome.status == Status::BuildError || report.hasSourceErrors;
    const bool hasBuilt = hasFailed || report.programs.size() == job.workspace->programs.size();
    const auto written = job.files.edited.find(file);
    if (!hasBuilt || !contains(report.files, file) || written == job.files.edited.end())
        return std::nullopt;

    const std::string& text = *written->second;
    std::vector<CodeMark> marks;
    for (const Diagnostic& diagnostic : report.diagnostics) {
        if (diagnostic.file != file || diagnostic.line < 1 || diagnostic.severity == Severity::Note
            || marks.size() == mostMarks)
            continue;
        std::size_t offset = offsetOf(text, {diagnostic.line, diagnostic.column});
        if (diagnostic.column < 1)
            offset = std::min(text.find_first_not_of(" \t", offset), text.size());
        marks.push_back({diagnostic.severity, {offset, offset}, diagnostic.message});
    }
    if (marks.empty() && hasFailed)
        return std::nullopt; // the build may have ended before this file
    return marks;
}

} // namespace kiln

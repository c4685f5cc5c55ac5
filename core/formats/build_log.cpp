#include "core/formats/build_log.h"

#include "core/model/text.h"

#include <QRegularExpression>

#include <fmt/format.h>

#include <filesystem>

namespace kiln {
namespace {

constexpr std::size_t mostMessages = 1000;

const std::vector<QRegularExpression>& patterns()
{
    static const auto all = [] {
        const QString severity = "(?:fatal )?(?<severity>error|warning|note)";
        const QString place = R"((?<file>.+?):(?<line>\d+):(?<column>\d+))";
        return std::vector<QRegularExpression>{
            // PoCL
            QRegularExpression("^(?:Device .*, log: )?" + severity + ": " + place
                               + "(?: <Spelling=.*?>)?: (?<message>.*)"),
            QRegularExpression("^(?<message>Cannot find symbol .*|Invalid build option.*)"),
            // clang's own format, which NVIDIA and Oclgrind pass on
            QRegularExpression("^(?=\\S)" + place + ": " + severity + ": (?<message>.*)"),
            // NVIDIA's assembler
            QRegularExpression(R"(^ptxas.*? (?<severity>error|warning|fatal) *: (?<message>.*))"),
            QRegularExpression("^" + severity + ": (?<message>.*)"),
        };
    }();
    return all;
}

/// The source that only includes the user's, as PoCL, Oclgrind and NVIDIA name it.
bool isJoiningSource(const std::string& file)
{
    return file.find("/tempfile") != std::string::npos || file == "input.cl" || file == "<kernel>";
}

/// Turns the column from bytes into characters, and names a pasted character there, which may be invisible.
void locate(Diagnostic& diagnostic, std::string_view text)
{
    if (diagnostic.column < 1)
        return;
    for (int i = 1; i < diagnostic.line && !text.empty(); ++i)
        text.remove_prefix(std::min(text.find('\n'), text.size() - 1) + 1);
    const auto characters = [](std::string_view part) {
        return QString::fromUtf8(part.data(), std::ssize(part)).toUcs4();
    };
    const std::string_view before = text.substr(0, diagnostic.column - 1);
    diagnostic.column = static_cast<int>(characters(before).size()) + 1;
    const char32_t found = characters(text.substr(before.size(), 4)).value(0);
    if (found > 0x7f && !QChar::isLetterOrNumber(found))
        diagnostic.message +=
            fmt::format(" (the character here is U+{:04X}; retype it in ASCII)", std::uint32_t{found});
}

/// The last line that has text, and the column after it.
void placeAtEnd(Diagnostic& diagnostic, const SourceFile& source)
{
    const std::string_view text(source.text.data(), source.text.find_last_not_of(" \t\r\n") + 1);
    diagnostic.file = source.path;
    diagnostic.line = static_cast<int>(std::ranges::count(text, '\n')) + 1;
    diagnostic.column = static_cast<int>(text.size() - text.rfind('\n'));
}

Diagnostic toDiagnostic(const QRegularExpressionMatch& match, const ProgramSource& program)
{
    const QString severity = match.captured("severity");
    Diagnostic diagnostic{.severity = severity == "warning" ? Severity::Warning
                                    : severity == "note"    ? Severity::Note
                                                            : Severity::Error,
                          .message = match.captured("message").trimmed().toStdString()};
    const std::string file = std::filesystem::path(match.captured("file").toStdString()).lexically_normal();
    const SourceFile* source = program.file(file);
    if (source || !isJoiningSource(file)) {
        diagnostic.file = file;
        diagnostic.line = match.captured("line").toInt();
        diagnostic.column = match.captured("column").toInt();
    } else if (!program.sources.empty() && match.captured("line").toInt() > std::ssize(program.sources)) {
        // A brace that is never closed is reported where the joining source ends.
        if (source = program.file(program.sources.back()); source)
            placeAtEnd(diagnostic, *source);
    }
    if (source)
        locate(diagnostic, source->text);
    return diagnostic;
}

} // namespace

std::vector<Diagnostic> parseBuildLog(std::string_view log, const ProgramSource& program)
{
    std::vector<Diagnostic> diagnostics;
    for (const std::string& line : split(log, '\n')) {
        const QString text = QString::fromStdString(line.substr(0, 4096));
        for (const QRegularExpression& pattern : patterns()) {
            if (const auto match = pattern.match(text); match.hasMatch()) {
                diagnostics.push_back(toDiagnostic(match, program));
                break;
            }
        }
        if (diagnostics.size() == mostMessages)
            break;
    }
    return diagnostics;
}

} // namespace kiln

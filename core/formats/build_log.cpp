#include "core/formats/build_log.h"

#include "core/model/text.h"

#include <QRegularExpression>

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

/// Kiln's own joining source, which each driver names differently, means nothing to the user.
bool isUsers(const std::string& file)
{
    return file == preludeName || (file.starts_with('/') && file.find("/tempfile") == std::string::npos);
}

int characterColumn(std::string_view text, int line, int byteColumn)
{
    for (int i = 1; i < line && !text.empty(); ++i)
        text.remove_prefix(std::min(text.find('\n'), text.size() - 1) + 1);
    const auto length = std::min<qsizetype>(byteColumn - 1, static_cast<qsizetype>(text.size()));
    return byteColumn < 1 ? 0 : static_cast<int>(QString::fromUtf8(text.data(), length).toUcs4().size()) + 1;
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
    if (source || isUsers(file)) {
        diagnostic.file = file;
        diagnostic.line = match.captured("line").toInt();
        diagnostic.column = match.captured("column").toInt();
    }
    if (source)
        diagnostic.column = characterColumn(source->text, diagnostic.line, diagnostic.column);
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

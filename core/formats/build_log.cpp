#include "core/formats/build_log.h"

#include "core/model/cuda.h"
#include "core/model/paths.h"
#include "core/model/text.h"

#include <QRegularExpression>

#include <fmt/format.h>

#include <charconv>
#include <filesystem>

namespace kiln {
namespace {

constexpr std::size_t mostMessages = 1000;
constexpr std::string_view definedNowhere = "is used, but defined nowhere";

const std::vector<QRegularExpression>& patterns()
{
    static const auto all = [] {
        const QString severity = "(?:fatal )?(?<severity>error|warning|note)";
        const QString place = R"((?<file>.+?):(?<line>\d+):(?<column>\d+))";
        return std::vector<QRegularExpression>{
            // The linkers of PoCL and NVIDIA
            QRegularExpression(R"(^(?:Cannot find symbol |ptxas.*: Unresolved extern \w+ ')(?<symbol>[^ ']+))"),
            // Those of Intel and rusticl
            QRegularExpression(
                R"(^(?:JIT session error: Symbols not found: \[ |\(file=.*\): Unresolved external reference to ")(?<symbol>\w+))"),
            // PoCL
            QRegularExpression("^(?:Device .*, log: )?" + severity + ": " + place
                               + "(?: <Spelling=.*?>)?: (?<message>.*)"),
            QRegularExpression("^(?<message>Invalid build option.*)"),
            // clang's own format, which NVIDIA and Oclgrind pass on
            QRegularExpression("^(?=\\S)" + place + ": " + severity + ": (?<message>.*)"),
            // NVIDIA's assembler
            QRegularExpression(R"(^ptxas.*? (?<severity>error|warning|fatal) *: (?<message>.*))"),
            QRegularExpression(R"(^\(\): (?<severity>Error|Warning): (?<message>.*))"),
            QRegularExpression("^" + severity + ": (?<message>.*)"),
        };
    }();
    return all;
}

bool isBuildNumber(std::string_view file)
{
    return !file.empty() && file.find_first_not_of("0123456789") == std::string_view::npos;
}

/// The source that only includes the user's, as PoCL, Oclgrind and NVIDIA name it. Intel numbers its builds instead.
bool isJoiningSource(std::string_view file)
{
    return file.find("/tempfile") != std::string::npos || file == "input.cl" || file == "<kernel>"
        || isBuildNumber(file);
}

bool isNoise(std::string_view line)
{
    constexpr std::string_view included = "In file included from ";
    if (line.starts_with(included)) {
        const std::string_view file = line.substr(included.size(), line.find(':') - included.size());
        return isJoiningSource(file) || file == "<built-in>";
    }
    // The assembler's figures are shown with their kernels.
    return line.starts_with("ptxas info") || line.starts_with("ptxas         .")
        || (line.starts_with("(): Warning: Function") && line.find("overriding noinline") != std::string_view::npos);
}

/// The line above one of these is quoted source, whatever it looks like.
bool isCaretLine(std::string_view line)
{
    return line.find('^') != std::string_view::npos && line.find_first_not_of(" ~^|\r") == std::string_view::npos;
}

/// The last line that has text, and the column after it.
void placeAtEnd(Diagnostic& diagnostic, const SourceFile& source)
{
    const std::string_view text(source.text.data(), source.text.find_last_not_of(" \t\r\n") + 1);
    diagnostic.file = source.path;
    diagnostic.line = static_cast<int>(std::ranges::count(text, '\n')) + 1;
    diagnostic.column = static_cast<int>(text.size() - text.rfind('\n'));
}

/// The name in an overloaded function's symbol: "_Z3dotff" gives "dot".
std::string demangled(const std::string& symbol)
{
    if (!symbol.starts_with("_Z"))
        return symbol;
    std::size_t length = 0;
    const char* name = std::from_chars(symbol.data() + 2, symbol.data() + symbol.size(), length).ptr;
    const std::string plain = symbol.substr(name - symbol.data(), length);
    return plain.empty() ? symbol : plain;
}

/// Linkers give no place, so this takes the first in the sources where the name is written as a function's.
Diagnostic unresolved(const std::string& symbol, const ProgramSource& program)
{
    Diagnostic diagnostic{.message = fmt::format("'{}' {}. Define it, not as static or inline, "
                                                 "here or in a program that \"link\" names.",
                                                 symbol, definedNowhere)};
    for (const SourceFile& file : program.files) {
        const std::string_view text = file.text;
        for (auto at = text.find(symbol + "("); at != std::string_view::npos; at = text.find(symbol + "(", at + 1)) {
            const std::string_view before = text.substr(0, at);
            const std::string_view line = before.substr(before.rfind('\n') + 1);
            if ((at > 0 && isIdentifier(std::string{'_', text[at - 1]})) || line.find("//") != std::string_view::npos)
                continue;
            diagnostic.file = file.path;
            diagnostic.line = static_cast<int>(std::ranges::count(before, '\n')) + 1;
            diagnostic.column = static_cast<int>(line.size()) + 1;
            locate(diagnostic, text);
            return diagnostic;
        }
    }
    return diagnostic;
}

Diagnostic toDiagnostic(const QRegularExpressionMatch& match, const ProgramSource& program)
{
    if (const QString symbol = match.captured("symbol"); !symbol.isEmpty())
        return unresolved(demangled(symbol.toStdString()), program);
    const QString severity = match.captured("severity").toLower();
    Diagnostic diagnostic{.severity = severity == "warning" ? Severity::Warning
                                    : severity == "note"    ? Severity::Note
                                                            : Severity::Error,
                          .message = match.captured("message").trimmed().toStdString()};
    const std::string file = withoutDots(match.captured("file").toStdString());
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
    if (const SourceFile* translation = translationIn(program)) {
        traceToCuda(*translation, diagnostic.file, diagnostic.line);
        diagnostic.column = 0;
        diagnostic.message += " (in the OpenCL translation)";
    }
    if (source)
        locate(diagnostic, source->text);
    // The user never sees the lines that defines and typedefs become.
    if (const auto lines = split(program.prelude, '\n');
        file == preludeName && diagnostic.line > 0 && diagnostic.line <= std::ssize(lines))
        diagnostic.message += fmt::format(" (in {})", inQuotes(lines[static_cast<std::size_t>(diagnostic.line) - 1]));
    return diagnostic;
}

} // namespace

void locate(Diagnostic& diagnostic, std::string_view text)
{
    if (diagnostic.column < 1)
        return;
    text.remove_prefix(startOfLine(text, diagnostic.line));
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

std::vector<Diagnostic> parseBuildLog(std::string_view log, const ProgramSource& program)
{
    std::vector<Diagnostic> diagnostics;
    const std::vector<std::string> lines = split(log, '\n');
    for (auto line = lines.begin(); line != lines.end(); ++line) {
        if (isNoise(*line) || (line + 1 != lines.end() && isCaretLine(line[1])))
            continue;
        const QString text = QString::fromStdString(line->substr(0, 4096));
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

bool isUnresolvedSymbol(const Diagnostic& error)
{
    return error.message.find(definedNowhere) != std::string::npos;
}

std::string describeError(const Diagnostic& error)
{
    if (error.file.empty())
        return error.message;
    return fmt::format("{}:{}: {}", std::filesystem::path(error.file).filename().string(), error.line, error.message);
}

std::string tidyBuildLog(std::string_view log)
{
    std::string tidy;
    for (const std::string& line : split(log, '\n')) {
        if (isNoise(line) || trimmed(line).empty())
            continue;
        const std::size_t message = line.find(": ");
        const bool namesNumber = message != std::string::npos && isBuildNumber(line.substr(0, line.find(':')));
        tidy.append(line, namesNumber ? message + 2 : 0).append("\n");
    }
    return tidy;
}

} // namespace kiln

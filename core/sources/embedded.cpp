#include "core/sources/embedded.h"

#include "core/formats/files.h"
#include "core/model/error.h"
#include "core/model/text.h"

#include <set>

namespace kiln {
namespace {

constexpr std::size_t nowhere = std::string_view::npos;

bool isWordPart(char c)
{
    return std::isalnum(static_cast<unsigned char>(c)) || c == '_';
}

std::string_view wordBefore(std::string_view text, std::size_t end)
{
    std::size_t begin = end;
    while (begin > 0 && isWordPart(text[begin - 1]))
        --begin;
    return text.substr(begin, end - begin);
}

struct Literal
{
    std::size_t begin = 0, end = 0; ///< of its contents
    bool isRaw = false, hasFields = false;
};

/// Literals with only spaces and comments between them, which both languages join.
struct HostString
{
    std::vector<Literal> literals;
    std::size_t position = 0; ///< in HostFile::code
};

struct HostFile
{
    std::vector<HostString> strings;
    std::string code; ///< without comments, with a quote for each string and one space between words
};

/// Reads the literal that starts with the quote at `at`, and moves past it.
Literal readLiteral(std::string_view text, std::size_t& at, std::string_view prefix, bool isPython)
{
    Literal literal{at + 1, 0, contains(prefix, 'R') || (isPython && contains(prefix, 'r')),
                    isPython && contains(lowerCase(prefix), 'f')};
    std::string closing(1, text[at]);
    if (isPython && text.substr(at, 3) == std::string(3, text[at])) {
        closing = text.substr(at, 3);
        literal.begin = at + 3;
    } else if (const std::size_t opening = text.substr(at, 18).find('(');
               literal.isRaw && !isPython && opening != nowhere) {
        closing = fmt::format("){}\"", text.substr(at + 1, opening - 1));
        literal.begin = at + opening + 1;
    }
    for (at = literal.begin;
         at < text.size() && !text.substr(at).starts_with(closing) && (text[at] != '\n' || closing.size() > 1); ++at)
        at += text[at] != '\\' || (literal.isRaw && !isPython) ? 0 : text.substr(at + 1).starts_with("\r\n") ? 2 : 1;
    literal.end = std::min(at, text.size());
    at += closing.size();
    return literal;
}

HostFile readHostFile(std::string_view text, bool isPython)
{
    HostFile file;
    std::string& code = file.code;
    int depth = 0;
    bool mayJoin = false;
    for (std::size_t at = text.starts_with("\xEF\xBB\xBF") ? 3 : 0; at < text.size();) {
        const std::string_view rest = text.substr(at);
        const char c = rest.front();
        if (isPython ? c == '#' : rest.starts_with("//")) {
            at = text.find('\n', at);
        } else if (!isPython && rest.starts_with("/*")) {
            at = std::min(text.find("*/", at + 2), text.size()) + 2;
        } else if (c == '"' || (c == '\'' && (isPython || wordBefore(text, at).empty()))) {
            std::string_view prefix = wordBefore(text, at);
            prefix = prefix.size() <= 3 && code.ends_with(prefix) && prefix != "if" && prefix != "or" ? prefix : "";
            code.erase(code.size() - prefix.size());
            const bool joins = mayJoin && trimmed(code).ends_with('"');
            if (!joins) {
                file.strings.push_back({{}, code.size()});
                code += '"';
            }
            file.strings.back().literals.push_back(readLiteral(text, at, prefix, isPython));
            mayJoin = true;
        } else {
            depth += c == '(' || c == '[' ? 1 : c == ')' || c == ']' ? -1 : 0;
            mayJoin = mayJoin
                   && !(isPython && c == '\n' && depth == 0
                        && !trimmed(text.substr(at - std::min<std::size_t>(at, 2), 2)).ends_with('\\'));
            const bool isSpace = std::isspace(static_cast<unsigned char>(c)) || c == '\\';
            if (!isSpace || !code.ends_with(' '))
                code += isSpace ? ' ' : c;
            ++at;
        }
    }
    return file;
}

std::set<std::string> kernelNamesIn(std::string_view text)
{
    std::set<std::string> names;
    for (std::size_t at = text.find("void"); at != nowhere; at = text.find("void", at + 1)) {
        std::string_view head = text.substr(0, at).substr(at - std::min<std::size_t>(at, 200));
        head = head.substr(head.find_last_of(";{}.") + 1);
        std::string_view name = text.substr(at + 4, 200);
        name = name.substr(0, name.find('(') == nowhere ? 0 : name.find('('));
        const bool isKernel =
            head.find("kernel") != nowhere || head.find("KERNEL") != nowhere || head.find("__global__") != nowhere;
        if (isKernel && (isIdentifier(trimmed(name)) || name.find_first_of("%{$") != nowhere))
            names.emplace(trimmed(name));
    }
    return names;
}

bool isChangedAt(std::string_view code, std::size_t begin, std::size_t end)
{
    const std::string_view before = trimmed(code.substr(0, begin)), after = trimmed(code.substr(end));
    const auto follows = [&](std::string_view start) { return after.starts_with(start); };
    return std::ranges::any_of(std::array{"+", "%", ".format", ".replace"}, follows) || before.ends_with('+')
        || before.ends_with("+=") || before.ends_with("Template(") || before.ends_with("format(");
}

/// Whether the program makes other text of the string, where it stands or under the name that it is given.
bool isComputed(const HostString& string, std::string_view code)
{
    if (std::ranges::any_of(string.literals, &Literal::hasFields)
        || isChangedAt(code, string.position, string.position + 1))
        return true;
    const std::string_view lead = code.substr(0, code.substr(0, string.position).find_last_not_of(" (") + 1);
    const std::string_view name = lead.ends_with('=') ? wordBefore(lead, lead.find_last_not_of("= []") + 1) : "";
    for (std::size_t at = name.empty() ? nowhere : code.find(name, string.position); at != nowhere;
         at = code.find(name, at + 1)) {
        const std::size_t end = at + name.size();
        if (wordBefore(code, end) == name && (end == code.size() || !isWordPart(code[end]))
            && isChangedAt(code, at, end))
            return true;
    }
    return false;
}

/// Writes a string's text over the spaces in its place. An escape is longer than what it stands for, so a line that has
/// one ends in more spaces.
class StringWriter
{
public:
    StringWriter(std::string_view text, std::string& output, bool isPython)
        : m_text(text)
        , m_output(output)
        , m_isPython(isPython)
    {
    }

    /// Returns false if the string's lines cannot be kept on the file's.
    bool write(const HostString& string)
    {
        for (const Literal& literal : string.literals) {
            if (const std::size_t lineEnd = m_text.find('\n', m_end); m_end == 0 || lineEnd < literal.begin) {
                if (m_end > 0 && !m_hasEnded && !m_line.empty())
                    m_output[lineEnd - (m_text[lineEnd - 1] == '\r' ? 2 : 1)] = '\\';
                m_line = m_hasEnded ? "" : m_line;
                m_hasEnded = false;
                m_to = literal.begin;
            }
            for (std::size_t at = literal.begin; at < literal.end; ++at) {
                if (!take(literal, at))
                    return false;
            }
            m_end = literal.end;
        }
        return true;
    }

private:
    bool take(const Literal& literal, std::size_t& at)
    {
        char c = m_text[at];
        const char next = at + 1 < literal.end ? m_text[at + 1] : '\0';
        const bool isEscape = c == '\\' && !literal.isRaw;
        if (isEscape && next == 'n') {
            ++at;
            m_hasEnded = true;
            return true;
        }
        if (c == '\r' || (isEscape && (next == '\n' || next == '\r') && m_hasEnded))
            return true;
        if (c == '\n') {
            // A backslash that joins two lines must stay last in its own.
            if (m_line.ends_with('\\') && !m_hasEnded)
                std::swap(m_output[m_to - 1], m_output[at - (m_text[at - 1] == '\r' ? 2 : 1)]);
            m_line = m_line.ends_with('\\') && !m_hasEnded ? m_line + ' ' : "";
            m_hasEnded = false;
            m_to = at + 1;
            return true;
        }
        if (isEscape && (contains(std::string_view("\\\"'tr"), next) || (next == '?' && !m_isPython)))
            c = m_text[++at] == 't' || next == 'r' ? ' ' : next;
        if (m_hasEnded && c != ' ') { // Two lines share one of the file's, which only plain code survives.
            if (c == '#' || trimmed(m_line).starts_with('#') || m_line.find("//") != nowhere)
                return false;
            m_hasEnded = false;
            m_line.clear();
            ++m_to;
        }
        m_line += c;
        m_output[m_to++] = c;
        return true;
    }

    std::string_view m_text;
    std::string& m_output;
    bool m_isPython;
    std::size_t m_to = 0, m_end = 0;
    std::string m_line; ///< the string's current line so far
    bool m_hasEnded = false; ///< by a \n, while the file's line goes on
};

} // namespace

std::optional<std::string> embeddedSourceOf(const std::filesystem::path& path, std::string_view text)
{
    const std::string extension = extensionOf(path);
    const bool isPython = extension == ".py";
    const bool isHost =
        isPython || contains(std::array{".c", ".cc", ".cpp", ".cxx", ".hpp"}, std::string_view(extension));
    if (extension == ".cu" || extension == ".cuh" || (!isHost && text.find("R\"") == nowhere))
        return {};
    const HostFile file = readHostFile(text, isPython);
    if (!isPython && !kernelNamesIn(file.code).empty())
        return {};
    const bool isOnlyStrings = !isPython && file.code.find_first_not_of("\" ,;") == nowhere;
    std::string output(text);
    std::ranges::replace_if(
        output, [](char c) { return c != '\n' && c != '\r'; }, ' ');
    std::set<std::string> taken;
    std::optional<std::size_t> computed;
    for (const HostString& string : file.strings) {
        const std::size_t begin = string.literals.front().begin, end = string.literals.back().end;
        std::set<std::string> names = kernelNamesIn(text.substr(begin, end - begin));
        // Each string is a program of its own, so two may have the same kernel.
        if (!isOnlyStrings && (names.empty() || std::ranges::any_of(names, [&](const std::string& name) {
                                   return taken.contains(name);
                               })))
            continue;
        std::string written = output;
        if (!isComputed(string, file.code) && StringWriter(text, written, isPython).write(string)) {
            output = std::move(written);
            taken.merge(names);
        } else if (!computed) {
            computed = begin;
        }
    }
    if (!taken.empty() || (isOnlyStrings && !computed && !file.strings.empty()))
        return output;
    if (!computed && !isPython && file.code.find("clCreateProgram") == nowhere
        && file.code.find("cl::Program") == nowhere)
        return {};
    refuse("{}. Record the application to get the source as its driver does: File > Record an Application, or kiln-cli "
           "record.",
           computed ? fmt::format("{}:{}: The program computes this kernel's text", path.string(),
                                  1 + std::ranges::count(text.substr(0, *computed), '\n'))
                    : path.string() + " has no string with a kernel");
}

} // namespace kiln

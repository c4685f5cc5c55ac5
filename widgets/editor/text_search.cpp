#include "widgets/editor/text_search.h"

#include "core/model/error.h"

#include <QRegularExpression>

#include <bit>

namespace kiln {
namespace {

struct Decoded
{
    QString text;
    std::vector<std::uint32_t> offsets; ///< in bytes, of each UTF-16 unit and of the end
};

Decoded decode(std::string_view bytes)
{
    Decoded decoded;
    for (std::size_t at = 0; at < bytes.size();) {
        const auto first = static_cast<unsigned char>(bytes[at]);
        const std::string_view sequence = bytes.substr(at, std::countl_one(first));
        const bool isMultibyte = sequence.size() > 1 && QByteArrayView(sequence).isValidUtf8();
        if (isMultibyte)
            decoded.text += QString::fromUtf8(QByteArrayView(sequence));
        else
            decoded.text += QChar(first);
        decoded.offsets.resize(static_cast<std::size_t>(decoded.text.size()), static_cast<std::uint32_t>(at));
        at += isMultibyte ? sequence.size() : 1;
    }
    decoded.offsets.push_back(static_cast<std::uint32_t>(bytes.size()));
    return decoded;
}

QRegularExpression expressionOf(const SearchQuery& query)
{
    QString pattern = query.isRegularExpression ? query.text : QRegularExpression::escape(query.text);
    if (const QRegularExpression alone(pattern); !alone.isValid())
        refuse("Bad expression: {}", alone.errorString().toStdString());
    if (query.wholeWords)
        pattern = R"((?<!\w)(?:)" + pattern + R"()(?!\w))";
    return QRegularExpression(
        "(*ANYCRLF)" + pattern,
        QRegularExpression::MultilineOption
            | (query.matchCase ? QRegularExpression::NoPatternOption : QRegularExpression::CaseInsensitiveOption));
}

} // namespace

std::vector<SearchMatch> findAll(std::string_view text, const SearchQuery& query)
{
    if (query.text.isEmpty())
        return {};
    const QRegularExpression expression = expressionOf(query);
    const Decoded decoded = decode(text);
    std::vector<SearchMatch> matches;
    for (const QRegularExpressionMatch& found : expression.globalMatch(decoded.text)) {
        SearchMatch& match = matches.emplace_back(found.lastCapturedIndex() + 1);
        for (int group = 0; group <= found.lastCapturedIndex(); ++group) {
            if (found.hasCaptured(group))
                match[group] = {decoded.offsets[found.capturedStart(group)], decoded.offsets[found.capturedEnd(group)]};
        }
    }
    return matches;
}

std::string expandReplacement(std::string_view pattern, const SearchMatch& match, std::string_view text,
                              std::string_view lineEnd)
{
    std::string result;
    for (std::size_t i = 0; i < pattern.size(); ++i) {
        const char next = i + 1 < pattern.size() ? pattern[i + 1] : '\0';
        if ((pattern[i] == '\\' || pattern[i] == '$') && next >= '0' && next <= '9') {
            if (const auto group = static_cast<std::size_t>(pattern[++i] - '0'); group < match.size())
                result += text.substr(match[group].start, match[group].end - match[group].start);
        } else if (pattern[i] == '\\' && next != '\0') {
            result += pattern[++i] == 'n' ? std::string(lineEnd) : std::string(1, next == 't' ? '\t' : next);
        } else {
            result += pattern[i];
        }
    }
    return result;
}

} // namespace kiln

#include "core/formats/data/table_rows.h"

#include "core/formats/data/contents.h"
#include "core/formats/data/table_cells.h"
#include "core/formats/files.h"
#include "core/model/error.h"
#include "core/model/limits.h"
#include "core/model/text.h"

#include <QStringDecoder>

#include <utility>

#include <csv.h>

namespace kiln {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t longestRow = 64 * limits::MiB;

[[noreturn]] void refuseLongRow()
{
    refuse("It has a row of more than {}, or a quote that is never closed.", formatBytes(longestRow));
}

/// Calls `visit` for each line, in UTF-8 and without its end, until it returns false.
template<typename Visit>
void forEachLine(const fs::path& path, const std::stop_token& stop, const Visit& visit)
{
    constexpr std::size_t step = 256 << 10;
    const auto encoding = QStringConverter::encodingForData(QByteArray::fromStdString(readPart(path, 0, 4)));
    QStringDecoder decoder(encoding.value_or(QStringConverter::Utf8));
    std::string line;
    bool afterReturn = false;
    bool decodes = encoding.has_value();
    for (std::uint64_t offset = 0;; offset += step) {
        checkNotStopped(stop);
        std::string text = readPart(path, offset, step);
        if (text.empty())
            break;
        // Decoding leaves valid UTF-8 as it is, so it starts only once there is a mark or anything else to decode.
        decodes = decodes || !QByteArrayView(text).isValidUtf8();
        if (decodes)
            text = QString(decoder(QByteArrayView(text))).toStdString();
        if (text.find('\0') != std::string::npos)
            refuse("It has zero bytes, so it is binary data, or UTF-16 without a byte order mark. Save it as UTF-8, "
                   "or rename raw numbers to .bin.");
        // Each kind of line end is sought only once its last match is passed, so a file without it stays linear.
        const auto next = [&](char ending, std::size_t from) { return std::min(text.find(ending, from), text.size()); };
        std::size_t feed = next('\n', 0), carriageReturn = next('\r', 0);
        for (std::size_t start = 0; start < text.size();) {
            if (std::exchange(afterReturn, false) && text[start] == '\n') {
                ++start;
                continue;
            }
            feed = feed < start ? next('\n', start) : feed;
            carriageReturn = carriageReturn < start ? next('\r', start) : carriageReturn;
            const std::size_t end = std::min(feed, carriageReturn);
            const std::string_view part(&text[start], end - start);
            if (line.size() + part.size() > longestRow)
                refuseLongRow();
            if (end == text.size() || !line.empty()) // only a line that spans reads is copied
                line += part;
            if (end == text.size())
                break;
            if (!visit(line.empty() ? part : std::string_view(line)))
                return;
            line.clear();
            afterReturn = text[end] == '\r';
            start = end + 1;
        }
    }
    if (!line.empty())
        visit(line);
}

std::optional<char> separatorIn(std::string_view line)
{
    if (line.starts_with('"'))
        line.remove_prefix(1);
    return line.size() > 4 && lowerCase(line.substr(0, 4)) == "sep=" ? std::optional(line[4]) : std::nullopt;
}

/// Splits lines into cells. Only a line with a quote goes through libcsv, which takes several times as long.
class Splitter
{
public:
    explicit Splitter(char separator)
        : m_separator(separator)
    {
        csv_init(&m_parser, 0);
        csv_set_delim(&m_parser, separator);
        csv_set_blk_size(&m_parser, 64 << 10);
    }
    ~Splitter() { csv_free(&m_parser); }
    Splitter(const Splitter&) = delete;
    Splitter& operator=(const Splitter&) = delete;

    /// Whether the line completes a row, as it does unless a quoted cell goes on.
    bool add(std::string_view text)
    {
        std::string& line = m_line.assign(text);
        if (!m_isOpen) {
            ++row.number;
            row.clear();
            m_length = 0;
            m_unquoted.clear();
            const bool isBlank = (line.empty() || line.front() <= ' ') && trimmed(line).empty()
                              && (m_separator != '\t' || !contains(line, '\t'));
            if (isBlank || (row.number == 1 && separatorIn(line)))
                return false;
            takeComment(line);
        }
        m_length += line.size() + 1;
        if (m_length > longestRow)
            refuseLongRow();
        if (m_separator == ' ')
            std::ranges::replace(line, '\t', ' ');
        if (!m_isOpen && line.find('"') == std::string::npos) {
            splitPlain(line);
            return true;
        }
        line += '\n';
        m_isOpen = true;
        if (csv_parse(&m_parser, line.data(), line.size(), addCell, endRow, this) != line.size() || m_isOutOfMemory)
            throw std::bad_alloc();
        return !m_isOpen;
    }

    bool isOpen() const { return m_isOpen; }

    Row row;

private:
    void splitPlain(const std::string& line)
    {
        for (std::size_t start = 0; start <= line.size();) {
            const std::size_t end = std::min(std::string_view(line).find(m_separator, start), line.size());
            take(line, start, end - start);
            start = end + 1;
        }
    }

    void take(const std::string& text, std::size_t start, std::size_t length)
    {
        if (length > 0 || m_separator != ' ')
            row.add(text, start, length);
    }

    void takeComment(std::string& line)
    {
        const std::size_t mark = line.find('#');
        if (mark == std::string::npos)
            return;
        const std::string_view before = std::string_view(line).substr(0, mark);
        const std::string_view rest = std::string_view(line).substr(mark);
        if (trimmed(before).empty() && !contains(before, m_separator == ' ' ? '#' : m_separator)) {
            row.isComment = !isSpreadsheetError(trimmed(rest.substr(0, rest.find(m_separator))))
                         || (rest.starts_with("##") && (m_separator == ' ' || !contains(rest, m_separator)));
            if (row.isComment) {
                line.erase(0, mark + 1);
                std::erase(line, '"');
            }
        } else if (m_separator == ' ' && rest.starts_with("# ") && !contains(before, '"')) {
            line.resize(mark);
        }
    }

    // No exception may pass through libcsv.
    static void addCell(void* text, std::size_t size, void* context) noexcept
    {
        auto& self = *static_cast<Splitter*>(context);
        try {
            self.m_unquoted += std::string_view(static_cast<const char*>(text), size);
            self.take(self.m_unquoted, self.m_unquoted.size() - size, size);
        } catch (const std::bad_alloc&) {
            self.m_isOutOfMemory = true;
        }
    }

    static void endRow(int, void* context) noexcept { static_cast<Splitter*>(context)->m_isOpen = false; }

    csv_parser m_parser{};
    char m_separator;
    std::string m_line; ///< holds the cells of a row without quotes
    std::string m_unquoted; ///< the cells that libcsv has found in the row
    std::size_t m_length = 0;
    bool m_isOpen = false;
    bool m_isOutOfMemory = false;
};

} // namespace

void Row::add(const std::string& text, std::size_t start, std::size_t length)
{
    m_text = text.data();
    ++written;
    std::string_view cell(m_text + start, length);
    if (!cell.empty() && (cell.front() <= ' ' || cell.back() <= ' '))
        cell = trimmed(cell);
    if (cell.empty())
        return;
    if (m_cells.size() + 1 < written)
        m_cells.resize(written - 1);
    m_cells.push_back({static_cast<std::uint32_t>(cell.data() - m_text), static_cast<std::uint32_t>(cell.size())});
}

void Row::clear()
{
    written = 0;
    isComment = false;
    m_cells.clear();
}

std::size_t numbersIn(const Row& row)
{
    return countCells(row, [](std::string_view cell) { return spellingOf(cell).isNumber; });
}

void forEachRow(const fs::path& path, char separator, const std::function<bool(const Row&)>& visit,
                const std::stop_token& stop, const std::function<bool(std::string_view, std::uint64_t)>& skim)
{
    Splitter splitter(separator);
    forEachLine(path, stop, [&](std::string_view line) {
        if (!skim || splitter.isOpen() || !skim(line, splitter.row.number + 1))
            return !splitter.add(line) || visit(splitter.row);
        ++splitter.row.number;
        return true;
    });
    if (splitter.isOpen())
        refuse("Row {} opens a quote that is never closed.", splitter.row.number);
}

void forFirstRows(const fs::path& path, char separator, const std::function<bool(const Row&)>& visit,
                  const std::stop_token& stop)
{
    Splitter splitter(separator);
    std::size_t quoted = 0;
    forEachLine(path, stop, [&](std::string_view line) {
        if (splitter.isOpen())
            quoted += line.size() + 1;
        if (quoted > limits::MiB)
            return false;
        return !splitter.add(line) || visit(splitter.row);
    });
}

std::optional<char> declaredSeparator(const fs::path& path)
{
    std::optional<char> separator;
    forEachLine(path, {}, [&](std::string_view line) {
        separator = separatorIn(line);
        return false;
    });
    return separator;
}

} // namespace kiln

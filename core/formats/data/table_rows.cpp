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
    for (std::uint64_t offset = 0;; offset += step) {
        checkNotStopped(stop);
        std::string text = readPart(path, offset, step);
        if (text.empty())
            break;
        text = QString(decoder(QByteArrayView(text.data(), std::ssize(text)))).toStdString();
        if (text.find('\0') != std::string::npos)
            refuse("It has zero bytes, so it is binary data, or UTF-16 without a byte order mark. Save it as UTF-8, "
                   "or rename raw numbers to .bin.");
        for (auto start = text.cbegin(); start != text.cend();) {
            if (std::exchange(afterReturn, false) && *start == '\n') {
                ++start;
                continue;
            }
            const auto end = std::find_if(start, text.cend(), [](char c) { return c == '\n' || c == '\r'; });
            line.append(start, end);
            if (line.size() > longestRow)
                refuseLongRow();
            if (end == text.cend())
                break;
            if (!visit(line))
                return;
            line.clear();
            afterReturn = *end == '\r';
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

/// Splits lines into cells with libcsv.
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
    bool add(std::string& line)
    {
        if (!m_isOpen) {
            ++row.number;
            row.clear();
            m_length = 0;
            if (trimmed(line).empty() || (row.number == 1 && separatorIn(line)))
                return false;
            takeComment(line);
        }
        m_length += line.size() + 1;
        if (m_length > longestRow)
            refuseLongRow();
        if (m_separator == ' ')
            std::ranges::replace(line, '\t', ' ');
        line += '\n';
        m_isOpen = !row.isComment; // libcsv reports no row for a comment without words
        if (csv_parse(&m_parser, line.data(), line.size(), addCell, endRow, this) != line.size() || m_isOutOfMemory)
            throw std::bad_alloc();
        return !m_isOpen;
    }

    bool isOpen() const { return m_isOpen; }

    Row row;

private:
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
            if (size > 0 || self.m_separator != ' ')
                self.row.add({static_cast<const char*>(text), size});
        } catch (const std::bad_alloc&) {
            self.m_isOutOfMemory = true;
        }
    }

    static void endRow(int, void* context) noexcept { static_cast<Splitter*>(context)->m_isOpen = false; }

    csv_parser m_parser{};
    char m_separator;
    std::size_t m_length = 0;
    bool m_isOpen = false;
    bool m_isOutOfMemory = false;
};

} // namespace

void Row::add(std::string_view cell)
{
    ++written;
    if (!cell.empty() && (cell.front() <= ' ' || cell.back() <= ' ')) // libcsv trims only outside quotes
        cell = trimmed(cell);
    if (cell.empty())
        return;
    m_ends.resize(written - 1, static_cast<std::uint32_t>(m_text.size()));
    m_text += cell;
    m_ends.push_back(static_cast<std::uint32_t>(m_text.size()));
}

void Row::clear()
{
    written = 0;
    isComment = false;
    m_text.clear();
    m_ends.clear();
}

void forEachRow(const fs::path& path, char separator, const std::function<bool(const Row&)>& visit,
                const std::stop_token& stop)
{
    Splitter splitter(separator);
    forEachLine(path, stop, [&](std::string& line) { return !splitter.add(line) || visit(splitter.row); });
    if (splitter.isOpen())
        refuse("Row {} opens a quote that is never closed.", splitter.row.number);
}

void forFirstRows(const fs::path& path, char separator, const std::function<bool(const Row&)>& visit,
                  const std::stop_token& stop)
{
    Splitter splitter(separator);
    std::size_t quoted = 0;
    forEachLine(path, stop, [&](std::string& line) {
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
    forEachLine(path, {}, [&](const std::string& line) {
        separator = separatorIn(line);
        return false;
    });
    return separator;
}

} // namespace kiln

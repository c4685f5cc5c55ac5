#include "widgets/timeline/text_cache.h"

#include "widgets/common/labels.h"

#include <QPainter>

#include <cmath>

namespace kiln {

void TextCache::begin(const QFont& font)
{
    constexpr std::size_t mostEntries = 4000;
    if (font != m_font || m_entries.size() > mostEntries)
        m_entries.clear();
    m_font = font;
    m_height = QFontMetrics(font).height();
}

TextCache::Entry& TextCache::entry(const std::string& text)
{
    const auto [found, isNew] = m_entries.try_emplace(text);
    Entry& entry = found->second;
    if (isNew) {
        entry.text.setTextFormat(Qt::PlainText);
        entry.text.setText(qt(text).simplified());
        entry.text.prepare({}, m_font);
        entry.width = static_cast<int>(std::ceil(entry.text.size().width()));
    }
    return entry;
}

void TextCache::draw(QPainter& painter, int x, const QRect& row, const std::string& text)
{
    painter.drawStaticText(x, row.top() + (row.height() - m_height) / 2, entry(text).text);
}

const std::string& TextCache::elided(const std::string& text, int width)
{
    constexpr int grain = 8; // pixels, so that bars of about one width share a text
    Entry& whole = entry(text);
    if (whole.width <= width)
        return text;
    const auto [found, isNew] = whole.shorter.try_emplace(width / grain);
    if (isNew) {
        const QString part = QFontMetrics(m_font).elidedText(whole.text.text(), Qt::ElideRight, width / grain * grain);
        found->second = part.size() > 3 ? part.toStdString() : "";
    }
    return found->second;
}

} // namespace kiln

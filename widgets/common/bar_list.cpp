#include "widgets/common/bar_list.h"

#include "widgets/common/style/theme.h"

#include <QPainter>

namespace kiln {

int BarList::rowHeight() const
{
    return fontMetrics().height() + 8;
}

void BarList::display(std::vector<Section> sections)
{
    m_sections = std::move(sections);
    QStringList spoken;
    for (const Section& section : m_sections) {
        for (const Bar& bar : section.bars)
            spoken << bar.label + ": " + bar.text;
    }
    setAccessibleDescription(spoken.join('\n'));
    setMinimumHeight(static_cast<int>(spoken.size() + std::ssize(m_sections)) * rowHeight()
                     + static_cast<int>(m_sections.size()) * rowHeight() / 2);
    update();
}

void BarList::paintEvent(QPaintEvent*)
{
    QPainter painter(this);
    int labelWidth = 0;
    for (const Section& section : m_sections) {
        for (const Bar& bar : section.bars)
            labelWidth = std::max(labelWidth, fontMetrics().horizontalAdvance(bar.label));
    }
    const int textWidth = fontMetrics().horizontalAdvance("000,000 GFLOP/s");
    const int left = 12 + labelWidth + 8 + textWidth + 12;
    QFont bold = font();
    bold.setBold(true);
    QRect row(0, 0, width(), rowHeight());
    for (const Section& section : m_sections) {
        painter.setFont(bold);
        painter.setPen(colors().text);
        painter.drawText(row, Qt::AlignVCenter, section.title);
        painter.setFont(font());
        const double longest = std::ranges::max(section.bars, {}, &Bar::value).value;
        for (const Bar& bar : section.bars) {
            row.translate(0, rowHeight());
            painter.setPen(bar.value > 0 ? colors().text : colors().muted);
            painter.drawText(row.adjusted(12, 0, 0, 0), Qt::AlignVCenter, bar.label);
            painter.drawText(QRect(0, row.y(), left - 12, row.height()), Qt::AlignVCenter | Qt::AlignRight, bar.text);
            if (bar.value > 0)
                painter.fillRect(left, row.y() + 4, std::max(qRound((width() - left) * bar.value / longest), 2),
                                 row.height() - 8, section.color);
        }
        row.translate(0, rowHeight() * 3 / 2);
    }
}

} // namespace kiln

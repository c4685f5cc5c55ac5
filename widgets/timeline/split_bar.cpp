#include "widgets/timeline/split_bar.h"

#include "core/model/text.h"
#include "widgets/common/labels.h"
#include "widgets/common/style/theme.h"

#include <QPainter>

namespace kiln {

QString formatShare(double share)
{
    if (share > 0 && share < 0.0005)
        return "<0.1%";
    return share < 1 && share >= 0.9995 ? ">99.9%" : QString::number(100 * share, 'f', 1) + '%';
}

SplitBar::SplitBar()
{
    setAccessibleName(tr("Split"));
}

std::vector<SplitBar::Part> SplitBar::parts() const
{
    std::vector<Part> all{{tr("compute"), m_split.compute, colors().kernel},
                          {tr("transfer"), m_split.transfer, colors().write},
                          {tr("idle"), m_split.idle, colors().border}};
    if (m_split.both > 0)
        all.insert(all.begin() + 1, {tr("both"), m_split.both, colors().good});
    return all;
}

QString SplitBar::shareOf(const Part& part) const
{
    return formatShare(static_cast<double>(part.time) / static_cast<double>(m_split.whole()));
}

void SplitBar::setSplit(const TimeSplit& split)
{
    m_split = split;
    QStringList lines;
    if (split.whole() > 0) {
        lines << tr("The steps took %1, from the first start to the last end:")
                     .arg(qt(formatDuration(static_cast<double>(split.whole()))));
        for (const Part& part : parts())
            lines << QString("%1 %2, %3")
                         .arg(part.name, qt(formatDuration(static_cast<double>(part.time))), shareOf(part));
        lines << tr("Each moment counts once. Kiln's own transfers are left out.");
    }
    setAccessibleDescription(lines.join('\n'));
    setToolTip(lines.join('\n'));
    update();
}

void SplitBar::paintEvent(QPaintEvent*)
{
    if (m_split.whole() <= 0)
        return;
    constexpr int swatch = 9, gap = 5, shortestBar = 60;
    const auto whole = static_cast<double>(m_split.whole());
    const QString total = tr("of %1").arg(qt(formatDuration(whole)));
    const auto textOf = [&](const Part& part) { return part.name + ' ' + shareOf(part); };
    const auto widthOf = [&](const Part& part) {
        return fontMetrics().horizontalAdvance(textOf(part)) + swatch + 3 * gap;
    };
    int legend = fontMetrics().horizontalAdvance(total) + gap;
    for (const Part& part : parts())
        legend += widthOf(part);

    QPainter painter(this);
    int x = 0;
    if (const int room = width() - legend - 2 * gap; room >= shortestBar) {
        std::int64_t sum = 0;
        for (const Part& part : parts()) {
            sum += part.time;
            const int end = qRound(static_cast<double>(sum) / whole * room);
            painter.fillRect(QRect(x, 4, end - x, height() - 8), part.color);
            x = end;
        }
        x += 2 * gap;
    }
    painter.setPen(colors().text);
    for (const Part& part : parts()) {
        painter.fillRect(QRect(x, (height() - swatch) / 2, swatch, swatch), part.color);
        painter.drawText(rect().translated(x + swatch + gap, 0), Qt::AlignVCenter, textOf(part));
        x += widthOf(part);
    }
    painter.setPen(colors().muted);
    painter.drawText(rect().translated(x, 0), Qt::AlignVCenter, total);
}

} // namespace kiln

#include "widgets/profile/warp_view.h"

#include "core/model/text.h"
#include "widgets/common/color_map.h"
#include "widgets/common/labels.h"
#include "widgets/common/style/theme.h"

#include <QPainter>

#include <numeric>
#include <set>

namespace kiln {

WarpView::WarpView()
{
    setAccessibleName(tr("One warp"));
}

void WarpView::display(const AccessProfile& access, const Architecture& architecture)
{
    m_access = access;
    m_architecture = architecture;
    const CountedAccess& source = access.source;
    const std::vector<std::int64_t>& offsets = access.example.offsets;
    const auto active = offsets.size() - std::ranges::count(offsets, idleLane);
    m_title = tr("%1 %2 %3")
                  .arg(qt(plural(active, "lane")), source.kind == AccessKind::Load ? tr("loading") : tr("storing"),
                       qt(source.site.action));
    if (access.hasBanks) {
        const AccessCost cost =
            passesOf(offsets, source.bytes, source.pieceBytes, source.kind == AccessKind::Load, architecture);
        m_legend = tr("%1 banks; the words in one bank take turns. Passes: %2, at best %3.")
                       .arg(architecture.banks)
                       .arg(cost.actual)
                       .arg(cost.fewest);
    } else {
        const AccessCost cost = sectorsOf(offsets, source.bytes, source.pieceBytes, architecture);
        m_legend = tr("%1 of %2 bytes, at best %3. Used bytes are filled.")
                       .arg(qt(plural(cost.actual, architecture.sectorName())))
                       .arg(architecture.sectorBytes)
                       .arg(cost.fewest);
    }
    setAccessibleDescription(m_title + ". " + m_legend);
    setToolTip(toolTipOf(accessibleDescription() + "\n" + tr("This is the costliest warp that Kiln saw.")));
    update();
}

std::vector<std::int64_t> WarpView::unitsOf(std::int64_t bytes) const
{
    std::set<std::int64_t> units;
    for (const std::int64_t offset : m_access.example.offsets) {
        for (std::int64_t unit = offset / bytes; offset != idleLane && unit * bytes < offset + m_access.source.bytes;
             ++unit)
            units.insert(unit);
    }
    return {units.begin(), units.end()};
}

void WarpView::paintEvent(QPaintEvent*)
{
    QPainter painter(this);
    const Colors& c = colors();
    painter.fillRect(rect(), c.base);
    const std::vector<std::int64_t>& offsets = m_access.example.offsets;
    if (offsets.empty())
        return;
    const QRectF whole = QRectF(rect()).adjusted(10, 4, -10, -4);
    const QRectF legend = painter.boundingRect(whole, Qt::AlignBottom | Qt::TextWordWrap, m_legend);
    painter.setPen(c.text);
    painter.drawText(whole, Qt::AlignTop,
                     fontMetrics().elidedText(m_title, Qt::ElideRight, static_cast<int>(whole.width())));
    painter.setPen(c.muted);
    painter.drawText(whole, Qt::AlignBottom | Qt::TextWordWrap, m_legend);

    const QRectF picture = whole.adjusted(0, fontMetrics().height() + 4, 0, -legend.height() - 4);
    const double laneWidth = picture.width() / static_cast<double>(offsets.size()), laneHeight = 10;
    const double depth = m_access.hasBanks ? picture.height() * 0.5 : std::min(picture.height() * 0.3, 22.0);
    const QRectF memory(picture.left(), picture.bottom() - depth, picture.width(), depth);
    const std::vector<QPointF> ends = m_access.hasBanks ? paintBanks(painter, memory) : paintSectors(painter, memory);
    painter.setRenderHint(QPainter::Antialiasing);
    for (std::size_t lane = 0; lane < offsets.size(); ++lane) {
        const QRectF box(picture.left() + static_cast<double>(lane) * laneWidth, picture.top(), laneWidth - 1.5,
                         laneHeight);
        painter.fillRect(box, offsets[lane] == idleLane ? c.line : c.accent);
        painter.setPen(blend(c.base, c.accent, 0.6));
        if (offsets[lane] != idleLane)
            painter.drawLine(QPointF(box.center().x(), box.bottom()), ends[lane]);
    }
}

// Sectors that are not neighbours in memory have a gap between them.
std::vector<QPointF> WarpView::paintSectors(QPainter& painter, const QRectF& area) const
{
    constexpr double gap = 0.3;
    const std::int64_t bytes = m_architecture.sectorBytes;
    const std::vector<std::int64_t> sectors = unitsOf(bytes);
    std::vector<double> starts{0};
    for (std::size_t i = 1; i < sectors.size(); ++i)
        starts.push_back(starts.back() + 1 + (sectors[i] > sectors[i - 1] + 1 ? gap : 0));
    const double width = std::min(area.width() / (starts.back() + 1), area.width() / 4);
    const double left = area.center().x() - width * (starts.back() + 1) / 2;
    const auto xOf = [&](std::int64_t byte) {
        const auto position = std::ranges::lower_bound(sectors, byte / bytes) - sectors.begin();
        return left + width * (starts[position] + static_cast<double>(byte % bytes) / static_cast<double>(bytes));
    };
    for (const std::int64_t sector : sectors)
        painter.fillRect(QRectF(xOf(sector * bytes), area.top(), width, area.height()),
                         blend(colors().base, colors().warning, 0.25));
    std::vector<QPointF> ends;
    const double used = std::max(width * m_access.source.bytes / static_cast<double>(bytes), 1.0);
    for (const std::int64_t offset : m_access.example.offsets) {
        const double x = offset == idleLane ? 0 : xOf(offset);
        if (offset != idleLane)
            painter.fillRect(QRectF(x, area.top(), used, area.height()), blend(colors().base, colors().accent, 0.75));
        ends.emplace_back(x + used / 2, area.top());
    }
    painter.setPen(colors().muted);
    for (const std::int64_t sector : width >= 4 ? std::span(sectors) : std::span<const std::int64_t>())
        painter.drawRect(QRectF(xOf(sector * bytes), area.top(), width, area.height()));
    return ends;
}

std::vector<QPointF> WarpView::paintBanks(QPainter& painter, const QRectF& area) const
{
    const std::int64_t banks = m_architecture.banks;
    std::vector<int> depths(banks);
    for (const std::int64_t word : unitsOf(m_architecture.bankBytes))
        ++depths[word % banks];
    const double width = area.width() / static_cast<double>(banks);
    const double height = std::min(area.height() / std::max(std::ranges::max(depths), 1), 12.0);
    const int needed =
        (std::reduce(depths.begin(), depths.end()) + static_cast<int>(banks) - 1) / static_cast<int>(banks);
    for (std::int64_t bank = 0; bank < banks; ++bank) {
        const double x = area.left() + static_cast<double>(bank) * width;
        painter.fillRect(QRectF(x, area.top(), width - 1.5, area.height()), colors().line);
        for (int word = 0; word < depths[bank]; ++word)
            painter.fillRect(QRectF(x, area.top() + word * height, width - 1.5, height > 2.5 ? height - 1 : height),
                             word < needed ? colors().accent : colors().error);
    }
    std::vector<QPointF> ends;
    for (const std::int64_t offset : m_access.example.offsets)
        ends.emplace_back(area.left() + (static_cast<double>(offset / m_architecture.bankBytes % banks) + 0.5) * width,
                          area.top());
    return ends;
}

} // namespace kiln

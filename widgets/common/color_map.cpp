#include "widgets/common/color_map.h"

#include "core/model/text.h"
#include "widgets/common/labels.h"
#include "widgets/common/style/theme.h"

#include <cmath>

namespace kiln {
namespace {

std::vector<QColor> anchorsOf(ColorMap map)
{
    // Evenly spaced samples of viridis, by Nathaniel J. Smith, Stéfan van der Walt and Eric Firing (CC0).
    if (map == ColorMap::Viridis)
        return {0x440154, 0x482878, 0x3e4a89, 0x31688e, 0x26828e, 0x1f9e89, 0x35b779, 0x6dcd59, 0xb4de2c, 0xfde725};
    if (map == ColorMap::Grey)
        return {Qt::black, Qt::white};
    // The middle is the theme's neutral colour, so that only values away from it stand out.
    if (isDarkTheme())
        return {0x8fbcff, 0x3c6fc4, colors().line, 0xc0403a, 0xff8f85};
    return {0x1c4fa1, 0x6fa0dc, colors().line, 0xe58070, 0xb2182b};
}

} // namespace

QColor blend(const QColor& from, const QColor& to, double share)
{
    const auto mix = [&](int a, int b) { return static_cast<int>(std::lround(a + (b - a) * share)); };
    return {mix(from.red(), to.red()), mix(from.green(), to.green()), mix(from.blue(), to.blue())};
}

ColorTable colorTable(ColorMap map, bool setsMiddleApart)
{
    const std::vector<QColor> anchors = anchorsOf(map);
    ColorTable table;
    for (std::size_t i = 0; i < table.size(); ++i) {
        double side = 2.0 * static_cast<double>(i) / (table.size() - 1) - 1;
        if (setsMiddleApart && side != 0)
            side = std::copysign(std::lerp(0.35, 1.0, std::abs(side)), side);
        const double place = (side + 1) / 2 * static_cast<double>(anchors.size() - 1);
        const std::size_t below = std::min(static_cast<std::size_t>(place), anchors.size() - 2);
        table[i] = blend(anchors[below], anchors[below + 1], place - static_cast<double>(below)).rgb();
    }
    return table;
}

std::vector<LegendEntry> notFiniteLegend(std::uint64_t nan, std::uint64_t infinite)
{
    std::vector<LegendEntry> legend;
    if (nan > 0)
        legend.push_back({nanColor, QObject::tr("%1 NaN").arg(qt(formatCount(nan)))});
    if (infinite > 0)
        legend.push_back({infinityColor, QObject::tr("%1 infinite").arg(qt(formatCount(infinite)))});
    return legend;
}

} // namespace kiln

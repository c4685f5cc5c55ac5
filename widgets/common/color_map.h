#pragma once

#include "widgets/common/caption.h"

#include <QColor>

#include <array>

namespace kiln {

enum class ColorMap : std::uint8_t { Viridis, Grey, Diverging };

/// From low to high. The length is odd, so that a diverging map has a middle.
using ColorTable = std::array<QRgb, 257>;

/// With `setsMiddleApart`, even the neighbours of the middle colour are plainly different from it.
ColorTable colorTable(ColorMap map, bool setsMiddleApart = false);

/// `share` of the way from one colour to the other.
QColor blend(const QColor& from, const QColor& to, double share);

// These colours are the same in both themes, and appear in none of the colour maps.
constexpr QRgb nanColor = 0xffff00ff, infinityColor = 0xffffa000, negativeInfinityColor = 0xff00e0e0;

/// "3 NaN" and "1 infinite", for those that there are.
std::vector<LegendEntry> notFiniteLegend(std::uint64_t nan, std::uint64_t infinite);

} // namespace kiln

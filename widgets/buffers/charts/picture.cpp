#include "widgets/buffers/charts/picture.h"

namespace kiln {
namespace {

/// More anomalies of one kind than this are visible without marks, and the marks would hide the picture.
constexpr std::size_t mostCellMarks = 200;

enum class Anomaly : std::uint8_t { Different, NegativeInfinity, Infinity, Nan }; // the last is drawn on top

/// From 0 to `top`.
int level(double fraction, int top)
{
    return static_cast<int>(std::clamp(fraction * (top + 1), 0.0, static_cast<double>(top)));
}

QRgb pixelColor(std::span<const double> values, const Shading& shading)
{
    const auto channel = [&](std::size_t i) {
        return i < values.size() ? level(shading.range.fractionOf(values[i]), 255) : 0;
    };
    const QRgb color = qRgb(channel(0), channel(1), channel(2));
    return shading.hasAlpha ? qPremultiply((color & RGB_MASK) | QRgb(level(values[3] / shading.opaque, 255)) << 24)
                            : color;
}

QRgb heatOf(double value, const Shading& shading)
{
    constexpr int top = std::tuple_size_v<ColorTable> - 1;
    int index = level(shading.range.fractionOf(value), top);
    // A small error must not look like no error beside a large one.
    if (shading.isDifference && value != 0 && index == top / 2 && shading.range.low == -shading.range.high)
        index += value > 0 ? 1 : -1;
    return shading.table[static_cast<std::size_t>(index)];
}

} // namespace

const double* worstAnomaly(std::span<const double> values)
{
    const double* most = values.data();
    for (const double& value : values.subspan(1)) {
        if (std::isnan(value) || std::abs(value) > std::abs(*most))
            most = &value;
    }
    return most;
}

Picture shade(const query::Tile& tile, const query::Tile::Answer& answer, const Shading& shading)
{
    Picture picture{
        QImage(static_cast<int>(answer.columns), static_cast<int>(answer.rows), QImage::Format_ARGB32_Premultiplied),
        QPointF(static_cast<double>(tile.x), static_cast<double>(tile.y)), static_cast<double>(tile.step)};
    std::array<std::vector<Picture::CellMark>, 4> cellMarks;
    const std::size_t lanes = tile.components.size();
    const double* next = answer.values.data();
    const int columns = picture.image.width();
    for (int y = 0; y < picture.image.height(); ++y) {
        auto* line = reinterpret_cast<QRgb*>(picture.image.scanLine(y));
        for (int x = 0; x < columns; ++x, next += lanes) {
            const std::span values(next, lanes);
            const double value = *worstAnomaly(values);
            Anomaly kind = Anomaly::Different;
            if (std::isfinite(value)) {
                line[x] = shading.isColor ? pixelColor(values, shading) : heatOf(value, shading);
                if (!shading.isDifference || value == 0)
                    continue;
            } else {
                kind = std::isnan(value) ? Anomaly::Nan : value > 0 ? Anomaly::Infinity : Anomaly::NegativeInfinity;
                line[x] = std::isnan(value) ? nanColor : value > 0 ? infinityColor : negativeInfinityColor;
            }
            if (auto& list = cellMarks[static_cast<std::size_t>(kind)]; list.size() <= mostCellMarks)
                list.push_back({{x, y}, line[x]});
        }
    }
    picture.hasInfinity = !cellMarks[static_cast<std::size_t>(Anomaly::Infinity)].empty();
    picture.hasNegativeInfinity = !cellMarks[static_cast<std::size_t>(Anomaly::NegativeInfinity)].empty();
    for (const auto& list : cellMarks) {
        if (list.size() <= mostCellMarks)
            picture.cellMarks.insert(picture.cellMarks.end(), list.begin(), list.end());
    }
    return picture;
}

} // namespace kiln

#include "widgets/buffers/charts/auto_shading.h"

#include "widgets/buffers/charts/controls.h"
#include "widgets/buffers/charts/questions.h"

namespace kiln {
namespace {

/// The stored number that stands for white, or 0 where the type does not say.
double whiteOf(const BufferLayout& layout)
{
    if (layout.image && fullScale(layout.image->format) > 1)
        return fullScale(layout.image->format);
    return layout.type.components.front().scalar == Scalar::UChar ? 255 : 0;
}

/// Numbers that look like colours keep their brightness; any others are stretched.
Interval colorRange(const Interval& data)
{
    if (data.low >= -0.25 && data.high <= 1.25)
        return {0, 1};
    if (data.low >= 0)
        return {0, data.high > 127 && data.high <= 255 ? 255 : data.high};
    return data;
}

} // namespace

std::optional<ShadingChoice> chooseShading(Questions& questions, const ViewedData& data, const ImagePlane& plane,
                                           const ImageChannel& channel, ColorMap map,
                                           const std::optional<Interval>& typedRange)
{
    ShadingChoice choice;
    Shading& shading = choice.shading;
    shading.isColor = channel.kind == ImageChannel::Kind::Color;
    shading.isDifference = data.source.part == DataSource::Part::Difference;
    const double white = shading.isColor ? whiteOf(data.layout) : 0;

    std::optional<Interval> finite;
    bool isComplete = true;
    const bool isTogether = !shading.isColor && channel.components.size() > 1;
    for (std::size_t i = 0; i < (isTogether ? 1 : channel.components.size()); ++i) {
        if (white > 0 && i < 3)
            continue; // integers on a known scale: a scan would tell nothing
        const auto summary = questions.need(
            query::Summary{plane.source, isTogether ? std::nullopt : std::optional(channel.components[i])});
        isComplete = isComplete && summary;
        if (!summary)
            continue;
        choice.nan += summary->nan;
        choice.infinite += summary->infinite;
        const double min = summary->min.real(), max = summary->max.real();
        if (i == 3) {
            shading.hasAlpha = max > 0;
            shading.opaque = white > 0 ? white : colorRange({0, max}).high;
        } else if (!std::isnan(min)) {
            finite = finite ? Interval{std::min(finite->low, min), std::max(finite->high, max)} : Interval{min, max};
        }
    }
    if (!isComplete)
        return std::nullopt;

    Interval range = finite.value_or(Interval());
    // In an image, 1 is white however far a kernel overshoots: stretching would undo what it did.
    const bool overshoots = shading.isColor && data.layout.image && !shading.isDifference && white == 0
                         && isFloating(data.layout.type.components.front().scalar) && range.low >= -0.25
                         && range.high > 1 && range.high <= 16;
    if (overshoots)
        range = {0, 1};
    else if (shading.isColor)
        range = white > 0 ? Interval{0, white} : colorRange(range);
    else if (map == ColorMap::Diverging)
        range = {-range.magnitude(), range.magnitude()};
    shading.range = typedRange.value_or(range).divisible();
    shading.table =
        colorTable(map, shading.isDifference && map == ColorMap::Diverging && shading.range.low == -shading.range.high);

    if (!finite && white == 0)
        choice.note = QObject::tr("No number is finite");
    else if (shading.isColor && channel.components.size() == 4 && !shading.hasAlpha)
        choice.note = QObject::tr("Alpha is ignored: it would hide everything");
    else if (shading.isDifference && finite && finite->magnitude() == 0 && choice.nan + choice.infinite == 0)
        choice.note = QObject::tr("No number differs");
    else if (overshoots && !typedRange)
        choice.note =
            QObject::tr("Black to white: 0 to 1. Values up to %1 show as white").arg(finite.value().high, 0, 'g', 4);
    else if (shading.isColor)
        choice.note = QObject::tr("Black to white: %1").arg(rangeText(shading.range));
    else if (finite->low == finite->high && choice.nan + choice.infinite == 0 && finite->magnitude() < 0x1p53)
        choice.note = QObject::tr("Every number is %1").arg(finite->low, 0, 'g', 7);
    return choice;
}

} // namespace kiln

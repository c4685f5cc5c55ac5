#pragma once

#include "widgets/buffers/charts/image_plane.h"
#include "widgets/buffers/charts/picture.h"

namespace kiln {

class Questions;

struct ShadingChoice
{
    Shading shading;
    std::uint64_t nan = 0, infinite = 0; ///< among the numbers that it shades, in all slices
    QString note;
};

/// Fits a shading to the whole buffer, so that colours mean the same at any zoom and in every slice. Returns nothing
/// until the summaries that it needs have arrived.
std::optional<ShadingChoice> chooseShading(Questions& questions, const ViewedData& data, const ImagePlane& plane,
                                           const ImageChannel& channel, ColorMap map,
                                           const std::optional<Interval>& typedRange);

} // namespace kiln

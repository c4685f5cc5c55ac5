#pragma once

#include "core/model/queries.h"
#include "widgets/buffers/view/cell_text.h"

#include <array>

namespace kiln {

enum class ViewKind : std::uint8_t { Table, Image, Plot, Histogram, Hex };
inline constexpr std::array viewNames{"Table", "Image", "Plot", "Histogram", "Hex"};

/// What the user chose for one buffer in one pane.
struct ViewSettings
{
    std::optional<ViewKind> view;
    NumberFormat format = NumberFormat::Decimal;
    std::optional<Type> as; ///< never together with `reference`, which compares the buffer's own numbers
    std::optional<Reference> reference;
    DataSource::Part part = DataSource::Part::Difference; ///< that charts show of a comparison
    std::optional<std::uint32_t> component; ///< that the statistics are of
};

/// The view that a buffer opens in, until the user chooses one.
inline ViewKind fittingView(const BufferLayout& layout)
{
    constexpr std::uint64_t mostToRead = 256;
    constexpr std::uint64_t shortestSide = 8;
    if (layout.image && layout.count() > 0)
        return ViewKind::Image;
    if (layout.type.isAggregate() || !layout.type.enumerators.empty() || layout.count() <= mostToRead)
        return ViewKind::Table;
    const Shape& shape = layout.shape;
    if (std::ranges::count(shape, layout.count()) > 0)
        return ViewKind::Plot;
    const bool endsInColors = shape.size() > 2 && (shape.back() == 3 || shape.back() == 4);
    const std::size_t across = shape.size() - (endsInColors ? 2 : 1);
    return std::min(shape[across - 1], shape[across]) >= shortestSide ? ViewKind::Image : ViewKind::Table;
}

} // namespace kiln

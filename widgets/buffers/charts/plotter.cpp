#include "widgets/buffers/charts/plotter.h"

#include "core/model/error.h"
#include "widgets/buffers/charts/questions.h"
#include "widgets/buffers/view/positions.h"
#include "widgets/common/chart.h"
#include "widgets/common/labels.h"

namespace kiln {

std::optional<QPointF> fractionWithin(const Chart& chart, const std::optional<QPointF>& pixel)
{
    return pixel && chart.area().contains(*pixel) ? std::optional(chart.fractionAt(*pixel)) : std::nullopt;
}

std::optional<Reading> readNumber(Questions& questions, const ViewedData& data, Position position)
{
    const Type& type = data.layout.type;
    if (position.element >= data.layout.count() || position.component >= type.components.size())
        return std::nullopt;
    const auto element = questions.need(query::Elements{data.source, position.element, 1});
    if (!element || element->bytes.size() < type.size)
        return std::nullopt;
    const Component& component = type.components[position.component];
    const std::byte* number = &element->bytes[component.offset];
    return Reading{loadScalar(component.scalar, number).real(),
                   qt(joinPlace(indexPlace(position.element), component.name).append(verbFor(data.source))
                      + formatScalar(component.scalar, number))};
}

} // namespace kiln

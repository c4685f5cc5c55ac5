#include "core/model/peaks.h"

#include "core/model/text.h"

namespace kiln {

std::string Peaks::text(Ceiling ceiling) const
{
    const std::string_view unit = ceilingNames.at(static_cast<std::size_t>(ceiling)).unit;
    const double figure = (*this)[ceiling];
    if (unit == "ns")
        return figure > 0 ? formatDuration(figure) : "not known";
    return figure > 0 ? formatRate(figure, unit) : "not supported";
}

double Peaks::bandwidthShare(const Timing& timing) const
{
    const double peak = (*this)[Ceiling::Bandwidth];
    return peak > 0 ? 100 * timing.gigabytesPerSecond() / peak : 0;
}

double Peaks::arithmeticShare(const Timing& timing) const
{
    const double peak = (*this)[Ceiling::Fp32];
    return peak > 0 ? 100 * timing.gigaflopsPerSecond() / peak : 0;
}

} // namespace kiln

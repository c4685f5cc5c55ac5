#include "widgets/timeline/time_window.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

namespace kiln {

double tickStep(const TimeWindow& window, double spacing)
{
    const double least = std::max(1.0, window.timeOf(spacing) - window.start);
    const double power = std::pow(10, std::floor(std::log10(least)));
    return power * (least <= power ? 1 : least <= 2 * power ? 2 : least <= 5 * power ? 5 : 10);
}

std::string tickLabel(double time, double step, double largest)
{
    const int unit = std::clamp(static_cast<int>(std::log10(std::max(largest, 1.0)) / 3), 0, 3);
    const int decimals = std::max(0, 3 * unit - static_cast<int>(std::floor(std::log10(step) + 1e-9)));
    return fmt::format("{:.{}f} {}", time / std::pow(1000, unit), decimals, std::array{"ns", "µs", "ms", "s"}[unit]);
}

} // namespace kiln

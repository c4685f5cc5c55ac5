#pragma once

#include <cstdint>
#include <string>

namespace kiln {

/// In nanoseconds from the run's origin, which a double holds exactly for 104 days.
struct TimeSpan
{
    double start = 0, end = 1;

    static TimeSpan between(std::int64_t start, std::int64_t end)
    {
        return {static_cast<double>(start), static_cast<double>(end)};
    }

    double length() const { return end - start; }
    double at(double fraction) const { return start + fraction * length(); }
    TimeSpan part(double from, double to) const { return {at(from), at(to)}; }
    TimeSpan moved(double by) const { return {start + by, end + by}; }
    bool overlaps(const TimeSpan& other) const { return start <= other.end && other.start <= end; }
    bool operator==(const TimeSpan&) const = default;
};

/// The stretch of time in view, and the pixels that it covers.
struct TimeWindow : TimeSpan
{
    double width = 1;

    double xOf(double time) const { return (time - start) / length() * width; }
    double timeOf(double x) const { return at(x / width); }
    double perPixel() const { return length() / width; }
};

/// A round step, 1, 2 or 5 times a power of ten, that keeps ticks at least `spacing` pixels apart.
double tickStep(const TimeWindow& window, double spacing);

/// A tick's time, with the digits that tell it from its neighbours.
std::string tickLabel(double time, double step, double largest);

} // namespace kiln

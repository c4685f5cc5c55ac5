#pragma once

#include "core/model/text.h"

#include <fmt/format.h>

#include <chrono>

namespace kiln::bench {

/// The wall time of `work`, in nanoseconds.
template<typename Work>
double timed(Work&& work)
{
    const auto start = std::chrono::steady_clock::now();
    work();
    return std::chrono::duration<double, std::nano>(std::chrono::steady_clock::now() - start).count();
}

/// Times in nanoseconds.
class Samples
{
public:
    void add(double time) { m_sorted.insert(std::ranges::upper_bound(m_sorted, time), time); }
    double median() const { return m_sorted.at(m_sorted.size() / 2); }
    double longest() const { return m_sorted.back(); }

    void print(std::string_view name) const
    {
        fmt::print("{:<28} median {:>9}  ({} to {}, {})\n", name, formatDuration(median()),
                   formatDuration(m_sorted.front()), formatDuration(longest()), plural(m_sorted.size(), "sample"));
    }

private:
    std::vector<double> m_sorted;
};

/// Prints a figure against its target, and returns whether it holds.
inline bool verdict(std::string_view figure, std::string_view target, bool holds)
{
    fmt::print("{}; the target is {}: {}\n\n", figure, target, holds ? "holds" : "MISSED");
    return holds;
}

/// A benchmark that computed the wrong thing has measured nothing.
inline void require(bool condition, std::string_view what)
{
    if (condition)
        return;
    fmt::print(stderr, "The benchmark went wrong: {}\n", what);
    std::exit(2);
}

} // namespace kiln::bench

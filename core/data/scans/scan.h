#pragma once

#include "core/data/scans/sources.h"
#include "core/model/any_query.h"

namespace kiln {

/// A query that works through the data in steps. Apart from rounding, the answer does not depend on the step sizes.
class Scan
{
public:
    virtual ~Scan() = default;

    /// Processes about this many bytes, and at least one element. Do not call it after isDone().
    virtual void advance(std::uint64_t bytes, Arena& arena) = 0;
    /// Call this once, after isDone().
    virtual AnyAnswer takeAnswer() = 0;
    /// The bytes that the first step should be given, and the most that any should.
    virtual std::uint64_t firstStep() const { return std::uint64_t{256} << 10; }
    virtual std::uint64_t longestStep() const;
    /// The total time of the kernels that the scan has launched, in nanoseconds.
    virtual std::int64_t kernelTime() const { return 0; }

    bool isDone() const { return m_done >= m_total; }
    double fraction() const { return isDone() ? 1 : static_cast<double>(m_done) / static_cast<double>(m_total); }

protected:
    /// How many of the elements that are left fit into a step.
    std::uint64_t stepLength(std::uint64_t bytes, std::size_t weight) const
    {
        return std::clamp<std::uint64_t>(bytes / weight, 1, m_total - m_done);
    }

    std::uint64_t m_done = 0, m_total = 0; ///< in elements
    bool m_isInPlace = false; ///< reading copies nothing, so a step needs no memory
};

/// Refuses a query that makes no sense, or whose answer would be huge.
std::unique_ptr<Scan> startScan(const AnyQuery& query, const Sources& sources);

} // namespace kiln

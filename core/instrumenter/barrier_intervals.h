#pragma once

#include "core/instrumenter/facts.h"

namespace kiln::instrument {

/// Finds the reads of local memory that no write can meet, since a barrier always lies between. Those need no record,
/// and in a tiled kernel they are most accesses. An interval is code between barriers; two that can run between the
/// same two barriers are joined.
class BarrierIntervals
{
public:
    using Interval = std::size_t;

    Interval current() const { return m_current; }
    void moveTo(Interval interval) { m_current = interval; }
    void passBarrier() { m_current = make(); }
    /// Joins the current interval with another, where two paths meet.
    void join(Interval other) { m_parents[root(m_current)] = root(other); }
    /// The intervals in which a function begins and ends.
    std::pair<Interval, Interval> endsOf(const ::clang::FunctionDecl* function);

    void addRead(const ::clang::Expr* read, const Roots& roots) { m_reads.push_back({m_current, roots, read}); }
    void addWrite(const Roots& roots) { m_writes.push_back({m_current, roots}); }
    /// Adds writes that go on across barriers.
    void addCopy(const Roots& roots) { m_copied.insert(roots.begin(), roots.end()); }
    void findRacingReads(Facts& facts);

private:
    struct Access
    {
        Interval interval;
        Roots roots;
        const ::clang::Expr* read = nullptr;
    };

    Interval make();
    Interval root(Interval interval);

    std::vector<Interval> m_parents{0};
    Interval m_current = 0;
    std::map<const ::clang::FunctionDecl*, std::pair<Interval, Interval>> m_ends;
    std::vector<Access> m_reads, m_writes;
    Roots m_copied;
};

} // namespace kiln::instrument

// Histograms and scatter plots: how many numbers fall where.

#include "core/data/numbers.h"
#include "core/data/parallel.h"
#include "core/data/scans/kinds.h"
#include "core/model/error.h"

#include <list>
#include <mutex>

namespace kiln::scans {
namespace {

using Counts = std::vector<std::uint64_t>;

Bins binsFor(double low, double high, std::uint32_t count)
{
    checkCount(count, mostBins, "bins");
    if (!std::isfinite(low) || !std::isfinite(high) || low > high)
        refuse("{} to {} is not a range. Give two finite numbers, the lower first.", low, high);
    return {low, high, static_cast<std::int32_t>(count)};
}

/// Counters for each thread, which are added up only at the end.
class ThreadCounters
{
public:
    explicit ThreadCounters(std::size_t size)
        : m_size(size)
    {
    }

    /// Calls `work(first, count, counters)` on slices of 0..total.
    template<typename Work>
    void count(std::uint64_t total, std::size_t itemBytes, const Work& work)
    {
        const auto withCounters = [&](std::uint64_t first, std::uint64_t length) {
            std::list<Counts> own;
            std::unique_lock lock(m_mutex);
            if (m_idle.empty())
                m_idle.emplace_back();
            own.splice(own.end(), m_idle, m_idle.begin());
            lock.unlock();
            own.front().resize(m_size);
            work(first, length, own.front().data());
            lock.lock();
            m_idle.splice(m_idle.begin(), own);
        };
        inParallel(total, itemBytes, withCounters, std::clamp<std::uint64_t>(mostCells / m_size, 1, coreCount()));
    }

    Counts takeSums()
    {
        Counts sums = m_idle.empty() ? Counts(m_size) : std::move(m_idle.front());
        for (const Counts& counts : m_idle)
            std::transform(counts.begin(), counts.end(), sums.begin(), sums.begin(), std::plus());
        return sums;
    }

private:
    std::size_t m_size;
    std::mutex m_mutex;
    std::list<Counts> m_idle;
};

class HistogramScan : public Scan
{
public:
    HistogramScan(const query::Histogram& query, Reader reader)
        : m_reader(std::move(reader))
        , m_component(query.component)
        , m_bins(binsFor(query.low, query.high, query.bins))
        , m_counters(copies * (m_bins.notFinite() + 1))
    {
        checkComponent(m_reader, m_component);
        m_total = m_reader.layout.count();
        m_isInPlace = m_reader.isInPlace;
    }

    void advance(std::uint64_t bytes, Arena& arena) override
    {
        const Type& type = m_reader.layout.type;
        const std::uint64_t count = stepLength(bytes, m_reader.weight());
        const auto elements = m_reader.elements(m_done, count, arena);
        m_counters.count(count, type.size, [&](std::uint64_t first, std::uint64_t length, std::uint64_t* counts) {
            forEachBlock(type, m_component, elements.subspan(first * type.size, length * type.size),
                         [&](const Column& column) { add(column, counts); });
        });
        m_done += count;
    }

    AnyAnswer takeAnswer() override
    {
        const Counts sums = m_counters.takeSums();
        Counts counts(sums.size() / copies);
        for (std::size_t i = 0; i < sums.size(); ++i)
            counts[i / copies] += sums[i];
        return {query::Histogram::Answer{Counts(counts.begin(), counts.begin() + m_bins.count), counts[m_bins.below()],
                                         counts[m_bins.above()]}};
    }

private:
    // Neighbouring numbers often share a bin, and with a single counter each increment would wait for the previous one.
    static constexpr std::size_t copies = 4;

    void add(const Column& column, std::uint64_t* counts) const
    {
        BinBlock bins;
        sortIntoBins(m_bins, column, bins);
        const std::size_t count = column.count;
#pragma GCC unroll 4
        for (std::size_t i = 0; i < count; ++i)
            ++counts[bins[i] * copies + i % copies];
    }

    Reader m_reader;
    std::optional<std::uint32_t> m_component;
    Bins m_bins;
    ThreadCounters m_counters;
};

class ScatterScan : public Scan
{
public:
    ScatterScan(const query::Scatter& query, const Sources& sources)
        : m_x(query.x, sources)
        , m_y(query.y, sources)
        , m_counters(std::size_t{query.x.cells} * query.y.cells)
    {
        checkCount(Int128{query.x.cells} * query.y.cells, mostCells, "cells in a scatter plot");
        m_total = std::min(m_x.reader.layout.count(), m_y.reader.layout.count());
        m_isInPlace = m_x.reader.isInPlace && m_y.reader.isInPlace;
    }

    void advance(std::uint64_t bytes, Arena& arena) override
    {
        const std::uint64_t count = stepLength(bytes, m_x.reader.weight() + m_y.reader.weight());
        const Column xs = m_x.read(m_done, count, arena);
        const Column ys = m_y.read(m_done, count, arena);
        m_counters.count(count, xs.stride + ys.stride,
                         [&](std::uint64_t first, std::uint64_t length, std::uint64_t* counts) {
                             BinBlock x;
                             BinBlock y;
                             for (std::uint64_t done = 0; done < length; done += blockLength) {
                                 const std::size_t points = std::min(blockLength, length - done);
                                 sortIntoBins(m_x.bins, xs.part(first + done, points), x);
                                 sortIntoBins(m_y.bins, ys.part(first + done, points), y);
                                 for (std::size_t i = 0; i < points; ++i) {
                                     if (x[i] < m_x.bins.count && y[i] < m_y.bins.count)
                                         ++counts[y[i] * m_x.bins.count + x[i]];
                                 }
                             }
                         });
        m_done += count;
    }

    AnyAnswer takeAnswer() override
    {
        const Counts sums = m_counters.takeSums();
        std::vector<std::uint32_t> counts(sums.size());
        std::ranges::transform(sums, counts.begin(), [](std::uint64_t sum) {
            return static_cast<std::uint32_t>(std::min<std::uint64_t>(sum, std::numeric_limits<std::uint32_t>::max()));
        });
        return {query::Scatter::Answer{std::move(counts)}};
    }

private:
    struct Axis
    {
        Axis(const query::Scatter::Axis& axis, const Sources& sources)
            : reader(sources.open(axis.source))
            , component(axis.component)
            , bins(binsFor(axis.low, axis.high, axis.cells))
        {
            checkComponent(reader, component);
        }

        Column read(std::uint64_t first, std::uint64_t count, Arena& arena) const
        {
            return columnOf(reader.layout.type, component, reader.elements(first, count, arena));
        }

        Reader reader;
        std::uint32_t component;
        Bins bins;
    };

    Axis m_x, m_y;
    ThreadCounters m_counters;
};

} // namespace

std::unique_ptr<Scan> start(const query::Histogram& query, const Sources& sources)
{
    return std::make_unique<HistogramScan>(query, sources.open(query.source));
}

std::unique_ptr<Scan> start(const query::Scatter& query, const Sources& sources)
{
    return std::make_unique<ScatterScan>(query, sources);
}

} // namespace kiln::scans

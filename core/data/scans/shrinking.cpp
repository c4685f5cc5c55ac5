// Tiles and envelopes: a value for each group of neighbours.

#include "core/data/numbers.h"
#include "core/data/parallel.h"
#include "core/data/scans/kinds.h"
#include "core/model/error.h"
#include "core/model/text.h"

#include <mutex>

namespace kiln::scans {
namespace {

/// How much of `length` is covered by `groups` of `step`, from `start` on.
std::uint64_t covered(std::uint64_t length, std::uint64_t start, std::uint64_t groups, std::uint64_t step)
{
    return static_cast<std::uint64_t>(std::min<Int128>(length - std::min(start, length), Int128{groups} * step));
}

std::uint64_t groupsIn(std::uint64_t length, std::uint64_t step)
{
    return length / step + (length % step == 0 ? 0 : 1);
}

void checkStep(std::uint64_t step)
{
    checkCount(step, std::numeric_limits<std::int64_t>::max(), "elements in a step");
}

class TileScan : public Scan
{
public:
    TileScan(const query::Tile& query, Reader reader)
        : m_query(query)
        , m_reader(std::move(reader))
        , m_width(covered(query.width, query.x, query.columns, query.step))
        , m_height(covered(query.height, query.y, query.rows, query.step))
    {
        checkStep(query.step);
        checkCount(query.components.size(), mostCells, "components of a tile");
        for (const std::uint32_t component : query.components)
            checkComponent(m_reader, component);
        const std::uint64_t count = m_reader.layout.count();
        if (query.first > count || (query.width > 0 && query.height > (count - query.first) / query.width))
            refuse("A plane of {} from element {} on does not fit into the {} of {}.",
                   formatShape({query.height, query.width}), query.first, plural(count, "element"),
                   inQuotes(m_reader.layout.name));
        m_columns = groupsIn(m_width, query.step);
        m_rows = groupsIn(m_height, query.step);
        checkCount(std::max<Int128>(Int128{m_columns} * m_rows * query.components.size(), 1), mostCells,
                   "values in a tile");
        m_cells.resize(m_columns * m_rows * query.components.size());
        m_total = m_width * m_height;
        m_isInPlace = m_reader.isInPlace;
    }

    void advance(std::uint64_t bytes, Arena& arena) override
    {
        const Band band = read(stepLength(bytes, m_reader.weight()), arena);
        const std::uint64_t step = m_query.step;
        const std::uint64_t firstColumn = band.x / step;
        // Each thread takes some columns, so no two share a cell.
        inParallel((band.x + band.width - 1) / step - firstColumn + 1,
                   std::min(step, band.width) * band.height * m_reader.layout.type.size,
                   [&](std::uint64_t first, std::uint64_t count) {
                       add(band, std::max(band.x, (firstColumn + first) * step),
                           std::min(band.x + band.width, (firstColumn + first + count) * step));
                   });
        m_done += band.width * band.height;
    }

    AnyAnswer takeAnswer() override
    {
        const std::uint64_t step = m_query.step;
        query::Tile::Answer answer{static_cast<std::uint32_t>(m_columns), static_cast<std::uint32_t>(m_rows)};
        answer.values.reserve(m_cells.size());
        for (std::uint64_t row = 0; row < m_rows; ++row) {
            for (std::uint64_t column = 0; column < m_columns; ++column) {
                const auto area = static_cast<double>(std::min(step, m_height - row * step)
                                                      * std::min(step, m_width - column * step));
                for (std::size_t c = 0; c < m_query.components.size(); ++c) {
                    const Cell& cell = cellAt(c, row, column);
                    answer.values.push_back(m_query.extremes ? cell.plain + cell.wild
                                                             : cell.plain / area + cell.wild / area / Cell::wildScale);
                }
            }
        }
        return {std::move(answer)};
    }

private:
    /// Whole rows of the rectangle, or a part of one.
    struct Band
    {
        std::uint64_t x = 0, y = 0, width = 0, height = 0;
        const std::byte* start = nullptr;
        std::uint64_t pitch = 0; ///< in bytes
    };

    Cell& cellAt(std::size_t component, std::uint64_t row, std::uint64_t column)
    {
        return m_cells[(component * m_rows + row) * m_columns + column];
    }

    Band read(std::uint64_t count, Arena& arena) const
    {
        Band band{m_done % m_width, m_done / m_width};
        band.width = std::min(count, m_width - band.x);
        band.height = band.width == m_width ? count / m_width : 1;
        const std::uint64_t first = m_query.first + (m_query.y + band.y) * m_query.width + m_query.x + band.x;
        const std::size_t size = m_reader.layout.type.size;
        // Reading the gaps between the rows too is often cheaper than asking for each row.
        constexpr std::uint64_t smallGap = 4096;
        if (band.height == 1 || m_isInPlace || m_query.width - m_width <= std::max(m_width, smallGap / size)) {
            if (!m_isInPlace)
                band.height = std::clamp<std::uint64_t>(count / m_query.width, 1, band.height);
            band.pitch = m_query.width * size;
            band.start = m_reader.elements(first, (band.height - 1) * m_query.width + band.width, arena).data();
            return band;
        }
        constexpr std::uint64_t mostReads = 128;
        band.height = std::min(band.height, mostReads);
        band.pitch = band.width * size;
        const std::span<std::byte> rows = arena.take(band.height * band.pitch);
        for (std::uint64_t row = 0; row < band.height; ++row)
            std::ranges::copy(m_reader.elements(first + row * m_query.width, band.width, arena),
                              &rows[row * band.pitch]);
        band.start = rows.data();
        return band;
    }

    void add(const Band& band, std::uint64_t left, std::uint64_t right)
    {
        const Type& type = m_reader.layout.type;
        const std::uint64_t step = m_query.step;
        const auto addTo = m_query.extremes ? addToExtremes : addToSums;
        Block block;
        for (std::uint64_t row = 0; row < band.height; ++row) {
            for (std::uint64_t x = left; x < right; x += blockLength) {
                const std::span elements(band.start + row * band.pitch + (x - band.x) * type.size,
                                         std::min(blockLength, right - x) * type.size);
                for (std::size_t c = 0; c < m_query.components.size(); ++c)
                    addTo(load(columnOf(type, m_query.components[c], elements), block), step - x % step, step,
                          &cellAt(c, (band.y + row) / step, x / step));
            }
        }
    }

    query::Tile m_query;
    Reader m_reader;
    std::uint64_t m_width, m_height; ///< of the rectangle, in elements
    std::uint64_t m_columns = 0, m_rows = 0;
    std::vector<Cell> m_cells;
};

class EnvelopeScan : public Scan
{
public:
    using Bucket = query::Envelope::Bucket;

    EnvelopeScan(const query::Envelope& query, Reader reader)
        : m_query(query)
        , m_reader(std::move(reader))
    {
        checkStep(query.step);
        checkComponent(m_reader, query.component);
        m_total = covered(m_reader.layout.count(), query.first, query.buckets, query.step);
        m_isInPlace = m_reader.isInPlace;
        checkCount(std::max<std::uint64_t>(groupsIn(m_total, query.step), 1), mostBins, "buckets");
        m_buckets.assign(groupsIn(m_total, query.step), empty);
    }

    void advance(std::uint64_t bytes, Arena& arena) override
    {
        const std::uint64_t count = stepLength(bytes, m_reader.weight());
        const Column column =
            columnOf(m_reader.layout.type, m_query.component, m_reader.elements(m_query.first + m_done, count, arena));
        inParallel(count, column.stride, [&](std::uint64_t first, std::uint64_t length) {
            for (std::uint64_t done = 0; done < length;) {
                const std::uint64_t at = m_done + first + done;
                const Column run = column.part(first + done, std::min(m_query.step - at % m_query.step, length - done));
                const Bucket bucket = outline(run);
                std::unique_lock lock(m_mutex, std::defer_lock);
                if (run.count < m_query.step) // another thread may have the rest
                    lock.lock();
                merge(m_buckets[at / m_query.step], bucket);
                done += run.count;
            }
        });
        m_done += count;
    }

    AnyAnswer takeAnswer() override { return {query::Envelope::Answer{std::move(m_buckets)}}; }

private:
    static constexpr Bucket empty{std::numeric_limits<double>::quiet_NaN(), std::numeric_limits<double>::quiet_NaN()};

    static void merge(Bucket& into, const Bucket& part)
    {
        into = {std::fmin(into.min, part.min), std::fmax(into.max, part.max), into.nan + part.nan,
                into.infinite + part.infinite};
    }

    static Bucket outline(const Column& column)
    {
        Bucket bucket = empty;
        Block block;
        for (std::size_t first = 0; first < column.count; first += blockLength) {
            const std::span<const double> numbers = load(column.part(first, blockLength), block);
            if (const auto range = finiteRangeOf(numbers)) {
                merge(bucket, {range->first, range->second});
                continue;
            }
            const Figures figures = figuresOf(numbers);
            merge(bucket, {figures.finite > 0 ? figures.min : empty.min, figures.finite > 0 ? figures.max : empty.max,
                           figures.nan, figures.infinite});
        }
        return bucket;
    }

    query::Envelope m_query;
    Reader m_reader;
    std::mutex m_mutex;
    std::vector<Bucket> m_buckets;
};

} // namespace

std::unique_ptr<Scan> start(const query::Tile& query, const Sources& sources)
{
    return std::make_unique<TileScan>(query, sources.open(query.source));
}

std::unique_ptr<Scan> start(const query::Envelope& query, const Sources& sources)
{
    return std::make_unique<EnvelopeScan>(query, sources.open(query.source));
}

} // namespace kiln::scans

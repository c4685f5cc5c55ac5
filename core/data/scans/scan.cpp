#include "core/data/scans/scan.h"

#include "core/data/parallel.h"
#include "core/data/scans/kinds.h"
#include "core/data/statistics.h"
#include "core/model/error.h"
#include "core/model/text.h"

namespace kiln {
namespace scans {
namespace {

class ElementsScan : public Scan
{
public:
    ElementsScan(const query::Elements& query, Reader reader)
        : m_reader(std::move(reader))
        , m_first(std::min(query.first, m_reader.layout.count()))
    {
        constexpr std::uint64_t mostBytes = std::uint64_t{64} << 20;
        m_total = std::min(query.count, m_reader.layout.count() - m_first);
        const std::uint64_t bytes = m_total * m_reader.layout.type.size;
        if (bytes > mostBytes)
            refuse("{} is too much to read at once; the limit is {}.", formatBytes(bytes), formatBytes(mostBytes));
        m_bytes.reserve(bytes);
    }

    void advance(std::uint64_t bytes, Arena& arena) override
    {
        const std::uint64_t count = stepLength(bytes, m_reader.weight());
        const auto elements = m_reader.elements(m_first + m_done, count, arena);
        m_bytes.insert(m_bytes.end(), elements.begin(), elements.end());
        m_done += count;
    }

    AnyAnswer takeAnswer() override { return {query::Elements::Answer{std::move(m_bytes)}}; }

private:
    Reader m_reader;
    std::uint64_t m_first;
    Bytes m_bytes;
};

class SummaryScan : public Scan
{
public:
    SummaryScan(const query::Summary& query, Reader reader)
        : m_reader(std::move(reader))
        , m_component(query.component)
    {
        checkComponent(m_reader, m_component);
        m_total = m_reader.layout.count();
        m_isInPlace = m_reader.isInPlace;
    }

    void advance(std::uint64_t bytes, Arena& arena) override
    {
        const std::uint64_t count = stepLength(bytes, m_reader.weight());
        m_statistics.add(m_reader.layout.type, m_reader.elements(m_done, count, arena), m_component);
        m_done += count;
    }

    AnyAnswer takeAnswer() override { return {m_statistics.result()}; }

private:
    Reader m_reader;
    std::optional<std::uint32_t> m_component;
    StatisticsBuilder m_statistics;
};

} // namespace

std::unique_ptr<Scan> start(const query::Elements& query, const Sources& sources)
{
    return std::make_unique<ElementsScan>(query, sources.open(query.source));
}

std::unique_ptr<Scan> start(const query::Summary& query, const Sources& sources)
{
    return std::make_unique<SummaryScan>(query, sources.open(query.source));
}

void checkComponent(const Reader& reader, std::optional<std::uint32_t> component)
{
    const Type& type = reader.layout.type;
    if (component && *component >= type.components.size())
        refuse("An element of {} has {}, so it has no component {}.", inQuotes(reader.layout.name),
               plural(type.components.size(), "number"), *component);
}

void checkCount(Int128 count, std::uint64_t most, std::string_view what)
{
    if (count < 1 || count > most)
        refuse("The number of {} must be from 1 to {}, not {}.", what, formatCount(most), count);
}

} // namespace scans

std::uint64_t Scan::longestStep() const
{
    const std::uint64_t forAllCores = coreCount() * (std::uint64_t{8} << 20);
    // A read is rounded out to whole pixels or elements, and should still fit a block.
    return m_isInPlace ? forAllCores : std::min<std::uint64_t>(forAllCores, Arena::blockBytes / 32 * 31);
}

std::unique_ptr<Scan> startScan(const AnyQuery& query, const Sources& sources)
{
    return std::visit([&](const auto& form) { return scans::start(form, sources); }, query.form);
}

} // namespace kiln

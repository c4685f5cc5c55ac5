#include "widgets/buffers/table/element_pages.h"

namespace kiln {
namespace {

constexpr std::size_t pageBytes = std::size_t{16} << 10;
constexpr std::size_t mostBytes = std::size_t{8} << 20;
// Each row in sight may lie in a page of its own, however large an element is.
constexpr std::size_t fewestPages = 128;

} // namespace

ElementPages::ElementPages(DataController& service, std::function<void(const Outcome&)> changed)
    : m_service(service)
    , m_changed(std::move(changed))
{
}

void ElementPages::reset(DataSource source, std::size_t elementSize, Bytes head)
{
    m_source = std::move(source);
    m_elementSize = elementSize;
    m_pageElements = std::max<std::size_t>(pageBytes / elementSize, 1);
    m_head = std::move(head);
    clear();
}

const std::byte* ElementPages::find(std::uint64_t element)
{
    if (element < m_head.size() / m_elementSize)
        return &m_head[element * m_elementSize];
    const auto found = m_pages.find(element / m_pageElements);
    if (found == m_pages.end()) {
        if (!m_hasFailed)
            fetch(element / m_pageElements);
        return nullptr;
    }
    Page& page = found->second;
    page.lastUse = ++m_clock;
    const std::size_t offset = element % m_pageElements * m_elementSize;
    return offset + m_elementSize <= page.bytes.size() ? &page.bytes[offset] : nullptr;
}

void ElementPages::fetch(std::uint64_t number)
{
    if (m_pages.size() >= std::max(mostBytes / (m_pageElements * m_elementSize), fewestPages))
        m_pages.erase(std::ranges::min_element(m_pages, {}, [](const auto& entry) { return entry.second.lastUse; }));
    Page& page = m_pages[number];
    page.lastUse = ++m_clock;
    const auto done = [this, &page](query::Elements::Answer answer) {
        page.bytes = std::move(answer.bytes);
        m_changed({});
    };
    const auto failed = [this](const Outcome& outcome) {
        m_hasFailed = true;
        dropAwaited();
        m_changed(outcome);
    };
    page.task = m_service.ask(query::Elements{m_source, number * m_pageElements, m_pageElements}, {done, failed});
}

bool ElementPages::isAwaiting() const
{
    return std::ranges::any_of(m_pages, [](const auto& entry) { return entry.second.task.isActive(); });
}

void ElementPages::dropAwaited()
{
    std::erase_if(m_pages, [](const auto& entry) { return entry.second.task.isActive(); });
}

void ElementPages::clear()
{
    m_pages.clear();
    m_hasFailed = false;
}

} // namespace kiln

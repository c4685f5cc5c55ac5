#pragma once

#include "core/session/data_controller.h"

#include <map>

namespace kiln {

/// The elements of a source that were looked at last, fetched a page at a time.
class ElementPages
{
public:
    /// `changed` is called when a page has arrived, or with the reason why it failed.
    ElementPages(DataController& service, std::function<void(const Outcome&)> changed);

    /// `head` is the source's first elements, or empty.
    void reset(DataSource source, std::size_t elementSize, Bytes head = {});
    const DataSource& source() const { return m_source; }

    /// Returns null until the element has arrived. The bytes are valid until the next call.
    const std::byte* find(std::uint64_t element);
    /// After a failure nothing more is asked, until reset() or clear().
    bool hasFailed() const { return m_hasFailed; }

    bool isAwaiting() const;
    /// Cancels the questions under way, as their pages are no longer in sight.
    void dropAwaited();
    void clear();

private:
    struct Page
    {
        Bytes bytes;
        Task task;
        std::uint64_t lastUse = 0;
    };

    void fetch(std::uint64_t number);

    DataController& m_service;
    std::function<void(const Outcome&)> m_changed;
    DataSource m_source;
    std::size_t m_elementSize = 1;
    std::size_t m_pageElements = 1;
    Bytes m_head;
    std::map<std::uint64_t, Page> m_pages;
    std::uint64_t m_clock = 0;
    bool m_hasFailed = false;
};

} // namespace kiln

#pragma once

#include "core/data/scans/scan.h"
#include "core/engine/device_summary.h"
#include "core/engine/resident_sources.h"

namespace kiln {

/// The queries in progress on one device. Each runs for one slice of time on request, so the worker stays responsive.
class Scanner
{
public:
    Scanner(const DeviceState& device, ContentStore& store);

    void start(std::uint64_t id, const AnyQuery& query, SummaryPath path);
    /// A scan that ends or fails is forgotten.
    ScanState advance(std::uint64_t id);
    void drop(std::uint64_t id) { m_scans.erase(id); }
    /// Call it before the buffers change.
    void dropAll() { m_scans.clear(); }

private:
    struct Entry
    {
        std::unique_ptr<Scan> scan;
        std::uint64_t stepBytes = 0;
    };

    void work(Entry& entry);

    Arena m_arena, m_pinned;
    ResidentSources m_sources;
    SummaryKernels m_kernels;
    std::map<std::uint64_t, Entry> m_scans;
};

} // namespace kiln

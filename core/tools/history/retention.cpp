#include "core/tools/history/retention.h"

#include <set>

namespace kiln {
namespace {

bool alwaysStays(const StoredRun& run)
{
    return run.isPinned || !run.name.empty() || !run.record;
}

} // namespace

std::vector<std::string> surplusOf(std::span<const StoredRun> runs, const Retention& retention,
                                   const std::function<std::uint64_t(const std::string&)>& sizeOf)
{
    std::vector<std::string> surplus;
    std::set<std::string> counted;
    std::size_t plainRuns = 0, benchmarks = 0;
    std::uint64_t bytes = 0;
    for (const StoredRun& run : runs) {
        if (alwaysStays(run))
            continue;
        if (run.record->isBenchmark() ? ++benchmarks > retention.benchmarks : ++plainRuns > retention.runs) {
            surplus.push_back(run.id);
            continue;
        }
        for (const std::string& digest : digestsOf(*run.record))
            bytes += counted.insert(digest).second ? sizeOf(digest) : 0;
        if (bytes > retention.bytes && &run != &runs.front())
            surplus.push_back(run.id);
    }
    return surplus;
}

bool supersedes(const RunRecord& next, const StoredRun& newest, const Retention& retention)
{
    const auto stretch = retention.liveStretch.count();
    return !alwaysStays(newest) && next.kind == RunRecord::Kind::AutoRun
        && newest.record->kind == RunRecord::Kind::AutoRun && next.time / stretch == newest.record->time / stretch;
}

std::vector<std::string> digestsOf(const RunRecord& record)
{
    std::vector<std::string> all{record.digests.workspace};
    for (const auto* digests : {&record.digests.files, &record.digests.compiled}) {
        for (const auto& entry : *digests)
            all.push_back(entry.second);
    }
    return all;
}

} // namespace kiln

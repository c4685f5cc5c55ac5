#include "core/tools/history/catalogue.h"

#include "core/formats/workspace_file.h"
#include "core/model/error.h"
#include "core/model/text.h"
#include "core/tools/history/differences.h"
#include "core/tools/history/restoring.h"

#include <utility>

namespace kiln {
namespace {

namespace fs = std::filesystem;

/// Lines are counted for every run of a history that is opened, which must not take long.
constexpr std::uint64_t largestCounted = 128 << 10;

Job jobOf(const RunRecord& record, const HistoryStore& store)
{
    RunSources sources = store.sourcesOf(record);
    auto workspace = std::make_shared<Workspace>(parseWorkspace(sources.workspace));
    // Compiled code is only ever read from disk, where the user's file may be the new version by now.
    for (ProgramSpec& program : workspace->programs) {
        if (const auto code = record.digests.compiled.find(program.name); code != record.digests.compiled.end())
            useCompiledFile(program, store.pathOf(code->second));
    }
    return {std::move(workspace), {sources.folder, std::move(sources.files)}};
}

} // namespace

Catalogue::Catalogue(HistoryStore store)
    : m_store(std::move(store))
{
}

HistoryListing Catalogue::list()
{
    HistoryListing listing;
    listing.problem = attempt([&] { listing.runs = m_store.list(); }).text();
    auto known = std::exchange(m_changes, {});
    const StoredRun* before = nullptr;
    for (auto run = listing.runs.rbegin(); run != listing.runs.rend(); ++run) {
        if (!run->record)
            continue;
        if (before) {
            const std::pair ids(before->id, run->id);
            run->changes = m_changes[ids] = known.contains(ids) ? known[ids] : changesOf(*before->record, *run->record);
        }
        if (run->isPinned)
            takeBaseline(*run, listing);
        before = &*run;
    }
    return listing;
}

void Catalogue::takeBaseline(const StoredRun& run, HistoryListing& listing)
{
    if (run.id != m_baselineId || !m_baseline->job) {
        auto baseline = std::make_shared<Baseline>();
        if (run.record->isBenchmark())
            baseline->timings = run.record->timings;
        if (const Outcome outcome = attempt([&] { baseline->job = jobOf(*run.record, m_store); }); !outcome.ok())
            listing.problem = "The baseline cannot be run again. " + outcome.text();
        m_baselineId = run.id;
        m_baseline = std::move(baseline);
    }
    if (m_baseline->job || m_baseline->timings)
        listing.baseline = m_baseline;
}

std::string Catalogue::changesOf(const RunRecord& before, const RunRecord& after)
{
    std::vector<std::string> parts;
    for (const auto& file : after.digests.files) {
        const auto old = before.digests.files.find(file.first);
        if (old != before.digests.files.end() && old->second == file.second)
            continue;
        parts.push_back(fs::path(file.first).filename());
        if (old == before.digests.files.end())
            continue;
        attempt([&] { // the name alone will do for a text that is damaged
            if (fs::file_size(m_store.pathOf(old->second)) + fs::file_size(m_store.pathOf(file.second))
                <= 2 * largestCounted)
                parts.back() += " " + countChanges(m_store.text(old->second), m_store.text(file.second));
        });
    }
    bool isSetupChanged = before.setup != after.setup || before.params.size() != after.params.size();
    for (const Definition& param : after.params) {
        if (const Definition* old = findNamed(before.params, param.name); !old)
            isSetupChanged = true;
        else if (old->value != param.value)
            parts.push_back(fmt::format("{} {} → {}", param.name, old->value, param.value));
    }
    if (isSetupChanged)
        parts.emplace_back("workspace");
    if (before.kind != RunRecord::Kind::Edits && after.kind != RunRecord::Kind::Edits) {
        if (before.digests.compiled != after.digests.compiled)
            parts.emplace_back("compiled code");
        if (before.timings.device != after.timings.device)
            parts.emplace_back("device");
        else if (before.timings.driver != after.timings.driver)
            parts.emplace_back("driver");
    }
    if (before.isBenchmark() && after.isBenchmark() && before.timings.isCold != after.timings.isCold)
        parts.emplace_back(after.timings.isCold ? "cold cache" : "warm cache");
    return parts.empty() ? "nothing" : fmt::format("{}", fmt::join(parts, ", "));
}

} // namespace kiln

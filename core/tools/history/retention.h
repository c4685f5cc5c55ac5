#pragma once

#include "core/tools/history/run_record.h"

#include <chrono>
#include <span>

namespace kiln {

/// How much of a history stays. Pinned, named and damaged runs always do, and count towards nothing.
struct Retention
{
    std::size_t runs = 100;
    std::size_t benchmarks = 200;
    std::uint64_t bytes = 256 << 20; ///< of their texts; the newest run stays whatever its size
    std::chrono::milliseconds liveStretch = std::chrono::minutes(5); ///< live runs in a row leave one in each
    std::size_t documents = 100; ///< older histories keep only the runs that always stay
};

/// The ids of the runs that go. `runs` has the newest first, and `sizeOf` measures a text by its digest.
std::vector<std::string> surplusOf(std::span<const StoredRun> runs, const Retention& retention,
                                   const std::function<std::uint64_t(const std::string&)>& sizeOf);

/// Whether `next` takes the place of `newest`, as an automatic run does that follows another closely.
bool supersedes(const RunRecord& next, const StoredRun& newest, const Retention& retention);

/// Of all its texts.
std::vector<std::string> digestsOf(const RunRecord& record);

} // namespace kiln

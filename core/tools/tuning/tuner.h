#pragma once

#include "core/building/report.h"
#include "core/model/tuning.h"
#include "core/sources/job.h"

namespace kiln {

struct SearchOptions
{
    /// Tunes this launch's local size instead of the workspace's space. With neither, the first launch is tuned.
    std::optional<std::uint32_t> launch{};
    std::optional<Strategy> strategy{}; ///< by default, exhaustive where the budget covers the space, else guided
    std::uint64_t seed = 1;
    std::uint64_t budget = 0; ///< in variants, with those that are resumed; 0 is none
    double seconds = 0; ///< after which no variant is begun; 0 is no limit
    std::uint32_t workers = 0; ///< 0 chooses by the cores and the memory
    bool restarts = false; ///< discard the results of an earlier search
};

/// Both are called on any of the search's threads, one at a time.
struct SearchWatcher
{
    std::function<void(const Search&)> onBegin{}; ///< with the untuned and the resumed results
    std::function<void(const VariantResult&)> onResult{};
};

/// Finds the fastest correct variant, on separate workers. Never throws: a stopped search returns its results so far.
Search tune(const Job& job, const Target& target, const SearchOptions& options, const Control& control,
            const SearchWatcher& watcher = {});

/// Turns a bare file into a workspace, so that its launch is guessed once for all variants.
Job settledJob(const Job& job, const Target& target, const Control& control);

} // namespace kiln

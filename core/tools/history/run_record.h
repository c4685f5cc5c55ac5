#pragma once

#include "core/model/benchmark.h"
#include "core/model/workspace.h"

#include <map>
#include <memory>

namespace kiln {

using Texts = std::map<std::string, std::shared_ptr<const std::string>>;

/// What a run was made from, as the user wrote it.
struct RunSources
{
    std::string folder; ///< that the workspace's paths start from
    std::string workspace; ///< as its file would hold it
    Texts files; ///< the sources and headers, by absolute path
    Texts compiled; ///< SPIR-V modules and device binaries, by their program's name
};

/// What the history knows of a run without reading its sources. It never changes once it is stored.
struct RunRecord
{
    enum class Kind {
        Run,
        AutoRun, ///< a run that followed an edit by itself
        Benchmark,
        Edits, ///< no run: unsaved work, kept when a restored run took its place
    };

    /// The names under which the store keeps the RunSources.
    struct Digests
    {
        std::string workspace;
        std::map<std::string, std::string> files, compiled;

        bool operator==(const Digests&) const = default;
    };

    Kind kind = Kind::Run;
    std::int64_t time = 0; ///< in milliseconds since 1970
    std::string folder;
    Digests digests;
    std::string setup; ///< a digest of the workspace without its params
    std::vector<Definition> params;
    std::string lastStep;
    std::uint64_t checks = 0;
    std::vector<std::string> failures; ///< a sentence for each check that failed
    Benchmark timings; ///< with the device and the driver; a plain run's have one sample and no interval
    std::string baseline; ///< the id of the run that a benchmark was compared with

    bool isBenchmark() const { return kind == Kind::Benchmark; }
    bool canBeBaseline() const { return kind != Kind::Edits && lastStep.empty(); }
    /// The timing that stands for the whole run; null if nothing ran.
    const Timing* headline() const
    {
        return timings.total ? &*timings.total : timings.kernels.empty() ? nullptr : &timings.kernels.front();
    }
    bool operator==(const RunRecord&) const = default;
};

/// An entry of a document's history.
struct StoredRun
{
    std::string id;
    std::uint64_t number = 0; ///< counts up from 1, and is how the user knows it
    std::shared_ptr<const RunRecord> record; ///< null if it is damaged
    std::string damage;
    std::string name;
    bool isPinned = false;
    std::string changes; ///< since the run before, in a few words

    bool operator==(const StoredRun&) const = default;
};

} // namespace kiln

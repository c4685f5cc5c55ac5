#pragma once

#include "core/model/benchmark.h"
#include "core/model/workspace.h"

#include <filesystem>
#include <map>
#include <memory>

namespace kiln {

/// Where a workspace's files are.
struct FileContext
{
    std::filesystem::path folder; ///< absolute
    std::map<std::string, std::shared_ptr<const std::string>> edited; ///< unsaved texts that replace files, by path
    bool mayRunPython = false; ///< The user has agreed to it.

    std::filesystem::path resolve(const std::filesystem::path& path) const;
};

struct Baseline;

/// A snapshot of what is to be built or run, which any thread may read.
struct Job
{
    std::shared_ptr<const Workspace> workspace;
    FileContext files;
    bool isBare = false; ///< a lone source file, whose one launch follows its kernel's signature
    std::string kernel; ///< of a bare file; if empty, the one last launched, else the first that can be
    StepPath lastStep; ///< the step to run up to; empty for all
    bool isCold = false; ///< a benchmark evicts the device's cache before each sample
    std::shared_ptr<const Baseline> baseline; ///< for a benchmark; may be null
    bool isGuarded = true; ///< a run puts guards round its buffers; a benchmark never does
    bool isChecked = false; ///< CUDA is translated for Check
    CountedWork countedWork{}; ///< for a benchmark's rates, where launches declare no bytes or flops
    bool isStrict = false; ///< every check rejects elements that were never written
    /// Where checks name a variant, it is taken from this workspace if that has the same buffers. So tuning runs it
    /// once.
    std::shared_ptr<const Workspace> untuned{};

    /// The same job for another workspace.
    Job with(Workspace other) const;
};

/// What a benchmark is compared with: `job`, sampled alternately, if it still builds and runs, and else `timings`.
struct Baseline
{
    std::optional<Benchmark> timings;
    std::optional<Job> job; ///< never bare; `files.edited` holds its sources and headers as they were
};

bool isWorkspaceFile(const std::filesystem::path& path);
void checkWorkspaceName(const std::filesystem::path& path);

/// Reads a workspace, or makes one around a source file.
Job openJob(const std::filesystem::path& path);

/// The folder of a file, absolute and with links resolved.
std::filesystem::path folderOf(const std::filesystem::path& file);

/// The workspace with its paths made relative to another folder.
Workspace relocated(Workspace workspace, const std::filesystem::path& from, const std::filesystem::path& to);

/// Returns the workspace with its programs renamed, so that a worker can hold them beside the usual ones.
Workspace withProgramPrefix(Workspace workspace, std::string_view prefix);

} // namespace kiln

#pragma once

#include "core/sources/job.h"
#include "core/tools/history/run_record.h"

namespace kiln {

class HistoryStore;
struct Capture;

/// What turns a document into an earlier state.
struct Restoration
{
    Workspace workspace;
    Texts files; ///< only those that differ
    bool hasRewritten = false; ///< some file had gone from the disk
};

/// Makes a program take its compiled code from another file. For LLVM IR, that holds the SPIR-V that it became.
void useCompiledFile(ProgramSpec& program, const std::string& path);

/// Reads the document's files. Those of the run that have gone since are written again; no other is touched.
/// Compiled code that has changed since is written under a new name beside its file, and the workspace then names that.
Restoration prepareRestoration(const RunSources& sources, const Job& document);

/// Stores unsaved edits before a run is restored over them. Returns false if a run holds the same already.
bool keepEdits(HistoryStore& store, const Capture& edits, std::uint64_t restoredNumber);

} // namespace kiln

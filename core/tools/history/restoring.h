#pragma once

#include "core/sources/job.h"
#include "core/tools/history/run_record.h"

namespace kiln {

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

} // namespace kiln

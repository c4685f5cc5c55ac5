#pragma once

#include "core/session/history/run_record.h"
#include "core/session/job.h"

class QString;

namespace kiln {

class Document;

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

/// As one step of undo, and unsaved. Returns whether anything had to change. An Error changes nothing.
bool applyRestoration(const Restoration& restoration, Document& document, const QString& title);

} // namespace kiln

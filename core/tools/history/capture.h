#pragma once

#include "core/model/signature.h"
#include "core/sources/job.h"
#include "core/tools/history/run_record.h"

namespace kiln {

struct FinishedRun;

/// A run, ready for the store.
struct Capture
{
    RunRecord record;
    RunSources sources;
};

/// `files` is the document's when the run began. It supplies templates, which were built with their params put in.
Capture captureRun(const FinishedRun& run, const FileContext& files);

/// The document as it stands. `paths` are the files that it is known to read; those that have gone are left out.
Capture captureEdits(const Job& job, const std::vector<std::string>& paths);

/// The sources of captureEdits() without those that a run would not keep, so that the two can be compared.
RunSources withoutUnusedPrograms(RunSources sources, const Job& job, const std::vector<ProgramInfo>& programs);

} // namespace kiln

#pragma once

#include "core/model/signature.h"
#include "core/sources/job.h"
#include "core/tools/history/run_record.h"

namespace kiln {

struct FinishedRun;

struct Capture
{
    RunRecord record;
    RunSources sources;
};

/// A benchmark's figures, or a plain run's with the same meaning.
Benchmark timingsOf(const FinishedRun& run);

/// `files` is the document's from when the run began. It supplies the templates without their params substituted.
Capture captureRun(const FinishedRun& run, const FileContext& files);

/// The document as it stands. `paths` are the files that it is known to read; those that have gone are left out.
Capture captureEdits(const Job& job, const std::vector<std::string>& paths);

/// The sources of captureEdits() without those that a run would not keep, so that the two can be compared.
RunSources withoutUnusedPrograms(RunSources sources, const Job& job, const std::vector<ProgramInfo>& programs);

} // namespace kiln

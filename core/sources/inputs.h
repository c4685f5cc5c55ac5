#pragma once

#include "core/model/signature.h"
#include "core/sources/job.h"

#include <set>

namespace kiln {

/// The files that a job may read, as far as they are known without a compiler: sources, headers, compiled programs and
/// data. A job with errors still lists what its workspace names.
std::vector<std::filesystem::path> inputsOf(const Job& job);

/// The programs that no step launches, not even a disabled one, and that no launched program links. It names none while
/// a step's kernel is missing from `programs`, or while there is no launch at all.
std::set<std::string> unusedPrograms(const Workspace& workspace, const std::vector<ProgramInfo>& programs);

Job withoutPrograms(const Job& job, const std::set<std::string>& names);

/// It is the same for jobs of one workspace that can share their builds, whatever their params.
std::string programsDigest(const Job& job);

} // namespace kiln

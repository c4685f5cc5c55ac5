#pragma once

#include "app/cli/printing.h"
#include "core/tools/recording/recording_comparison.h"

namespace kiln::cli {

/// The kernels, the hints, the failed calls and the notes.
std::string describeRecording(const Recording& recording);
std::string describeChanges(const Recording& recording, const std::vector<KernelChange>& changes);

/// The same as JSON fields.
Json recordingJson(const Recording& recording, const std::vector<KernelChange>& changes);

} // namespace kiln::cli

#pragma once

#include "core/devices/advice.h"
#include "core/formats/outputs/new_files.h"
#include "core/model/debugging.h"
#include "core/model/tuning.h"
#include "core/pipeline/all_devices.h"
#include "core/tools/checking/check.h"
#include "core/tools/checking/device_comparison.h"

namespace kiln::cli {

struct BufferStatistics
{
    BufferLayout buffer;
    Statistics statistics;
};

/// What a command found out, to be printed as text or as JSON.
struct Answer
{
    Report report;
    std::optional<DeviceInfo> device;
    std::vector<Diagnostic> warnings; ///< that are not the report's own
    std::vector<DriverStatus> drivers;
    std::vector<std::string> advice; ///< on missing devices
    std::vector<PlatformInfo> platforms;
    std::vector<DeviceInfo> compared;
    std::optional<Peaks> peaks; ///< just measured, or as remembered for a benchmark's device
    std::vector<DeviceBuild> deviceBuilds;
    bool isGuessed = false; ///< the launch was made up from a bare source file
    std::string output; ///< from printf; as text it is printed as it comes
    bool outputCut = false;
    std::vector<BufferStatistics> statistics;
    std::optional<CheckReport> check;
    std::optional<DeviceComparison> comparison;
    std::vector<DebugState> stops;
    std::vector<WrittenFile> written; ///< by an import or an export
    std::vector<std::string> outside; ///< the real paths of what an export takes from outside the project
    std::optional<Search> search;
    std::optional<Sweep> sweep;
    std::string conclusion; ///< of a search that found nothing, or of stepping
};

} // namespace kiln::cli

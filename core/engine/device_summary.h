#pragma once

#include "core/data/scans/scan.h"
#include "core/engine/resident_sources.h"
#include "core/engine/summary_kernels.h"
#include "core/model/scanning.h"

namespace kiln {

/// Starts a scan that computes statistics on the device. Returns null if the host should compute them instead.
std::unique_ptr<Scan> startDeviceSummary(const query::Summary& query, SummaryPath path, const ResidentSources& sources,
                                         SummaryKernels& kernels);

} // namespace kiln

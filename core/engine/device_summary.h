#pragma once

#include "core/data/scans/scan.h"
#include "core/engine/resident_sources.h"
#include "core/engine/summary_kernels.h"
#include "core/model/scanning.h"

namespace kiln {

/// Statistics that the device computes itself. Null if the host should do it all.
std::unique_ptr<Scan> startDeviceSummary(const query::Summary& query, SummaryPath path, const ResidentSources& sources,
                                         SummaryKernels& kernels);

} // namespace kiln

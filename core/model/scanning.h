#pragma once

#include <cstdint>
#include <memory>

namespace kiln {

struct AnyQuery;
struct AnyAnswer;

/// Where statistics are computed. Tests and benchmarks choose; a source that the device cannot take goes to the host.
enum class SummaryPath : std::uint8_t { Automatic, Host, Device, DeviceWithoutDoubles };

/// The state of a query after a slice of work.
struct ScanState
{
    double fraction = 0;
    std::shared_ptr<AnyAnswer> answer; ///< at the end, when the worker forgets the scan
    std::int64_t kernelTime = 0; ///< of Kiln's own kernels so far, in nanoseconds
};

} // namespace kiln

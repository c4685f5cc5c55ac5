#pragma once

#include "core/engine/device_state.h"
#include "core/model/results.h"

namespace kiln {

/// The untuned variant's outputs, in host memory, for a workspace that has no checks.
class ReferenceOutputs
{
public:
    /// `buffers` are in the order of their names, here and below.
    ReferenceOutputs(const cl::Queue& queue, std::span<const ResidentBuffer> buffers);

    /// By buffer: the median size of its finite numbers that are not 0, which a sentinel does not move.
    std::vector<double> magnitudes() const;
    /// A result for each output that has as many numbers as the reference's, be they of another type.
    std::vector<CheckResult> compareWith(const cl::Queue& queue, std::span<const ResidentBuffer> buffers,
                                         std::span<const Tolerance> tolerances) const;

private:
    struct Output
    {
        BufferLayout layout;
        Bytes bytes; ///< empty for an input
    };

    std::vector<Output> m_outputs;
};

} // namespace kiln

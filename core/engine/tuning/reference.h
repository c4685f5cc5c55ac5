#pragma once

#include "core/engine/device_state.h"
#include "core/model/trial.h"

namespace kiln {

/// The untuned variant's outputs, in host memory, for a workspace that has no checks.
class ReferenceOutputs
{
public:
    /// `buffers` are in the order of their names, here and below.
    ReferenceOutputs(const cl::Queue& queue, std::span<const ResidentBuffer> buffers);

    /// Checks each output that has as many numbers as the reference's, be they of another type.
    void compareWith(const cl::Queue& queue, std::span<const ResidentBuffer> buffers,
                     const std::optional<Tolerance>& given, TrialResult& result) const;

private:
    /// Numbers that share a tolerance: a struct's field, or else all.
    struct Part
    {
        Type type; ///< with only their components
        double magnitude = 0; ///< the median of those that are finite and not 0, which a sentinel does not move
    };

    struct Output
    {
        BufferLayout layout;
        Bytes bytes; ///< empty for an input
        std::vector<Part> parts{};
        bool isBlank = true;
    };

    static void survey(Output& output);

    std::vector<Output> m_outputs;
};

} // namespace kiln

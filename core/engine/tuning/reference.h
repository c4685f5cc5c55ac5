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

    /// Checks each output that has as many numbers as the reference's, even if their type differs.
    void compareWith(const cl::Queue& queue, std::span<const ResidentBuffer> buffers,
                     const std::optional<Tolerance>& given, TrialResult& result) const;

private:
    /// Numbers that share a tolerance: one field of a struct, or all numbers of any other type.
    struct Part
    {
        Type type; ///< has only this part's components
        double magnitude = 0; ///< the median of the finite, non-zero numbers, which a sentinel does not affect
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

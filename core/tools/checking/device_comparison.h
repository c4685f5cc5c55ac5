#pragma once

#include "core/model/queries.h"
#include "core/pipeline/pipeline.h"

namespace kiln {

struct ComparisonRequest
{
    Job job;
    Target first, second; ///< the second is the reference
    std::optional<Tolerance> tolerance; ///< by default, one that fits each buffer's type
};

/// A buffer whose contents differ between the two devices after a step.
struct DeviceDifference
{
    StepInstance instance;
    std::string buffer;
    std::uint64_t count = 0; ///< of all its elements
    query::Comparison::Answer errors;
    Tolerance tolerance;
    std::string firstValue, secondValue; ///< at the first mismatch
};

/// One step, summed over all its executions before the comparison ended.
struct ComparedStep
{
    StepPath path;
    std::string name;
    std::uint64_t turns = 0;
    std::array<double, 2> medians{}; ///< in nanoseconds, by device
    bool isIdentical = true;
    double maxUlp = 0;
    bool differs = false;
};

struct DeviceComparison
{
    /// The first device's report. Its result has the buffers right after the step that differs, and the other device's
    /// version of each differing buffer.
    Report report;
    std::array<DeviceInfo, 2> devices;
    std::vector<DeviceDifference> differences; ///< all of one step
    std::vector<ComparedStep> steps;

    std::string summary() const;
};

/// Runs a job on two devices in step, until a step's outputs differ. Never throws.
DeviceComparison compareOnDevices(Pipeline& pipeline, const ComparisonRequest& request, const Control& control);

std::string describe(const Tolerance& tolerance); ///< "rtol 1e-05, atol 1e-06", "none"
std::string describe(const DeviceDifference& difference);
std::string describeAgreement(const ComparedStep& step); ///< "identical", "within tolerance, up to 2 ULP"

} // namespace kiln

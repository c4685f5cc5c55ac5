#pragma once

#include "core/building/report.h"
#include "core/building/source_reader.h"
#include "core/sources/job.h"

namespace kiln {

/// Finds the features that a program needs and its device lacks. The driver builds first, so code that it takes and
/// runs properly is never refused, and a successful build does no extra work.
class FeatureCheck
{
public:
    struct Build
    {
        const Job& job;
        const BuildUnits& units;
        const Target& target;
        const Control& control;
    };

    explicit FeatureCheck(SourceReader& reader)
        : m_reader(reader)
    {
    }

    /// The uses that explain the errors and the log of a failed build. The device may have these features all the same,
    /// in a later version of OpenCL C.
    std::vector<FeatureUse> causesOfFailure(const Build& build, const std::vector<Diagnostic>& errors,
                                            std::string_view log);
    /// The uses that may have crashed the compiler.
    std::vector<FeatureUse> causesOfCrash(const Build& build);
    /// The uses that the driver has built, but that the job's kernels would run wrongly.
    std::vector<FeatureUse> unsafeUses(const Build& build, bool hadLibclangErrors);

    /// One error for the uses whose features the device lacks, at the first of them. It names another device that has
    /// those features. It is absent if the device lacks none.
    std::optional<Diagnostic> explain(const Build& build, std::vector<FeatureUse> uses);
    /// The error for a failed build whose -cl-std names a version that the device lacks.
    std::optional<Diagnostic> explainStandard(const Build& build, std::string_view log);

private:
    std::optional<FeatureUses> usesIn(const Build& build, const BuildUnit& unit);
    std::string suggestDevice(const Build& build, const std::function<bool(const DeviceInfo&)>& suits,
                              bool needsOpenclC2);

    SourceReader& m_reader;
    std::optional<std::pair<Host, DeviceSetup>> m_surveyed; ///< the host and setup that m_devices was listed for
    std::vector<DeviceInfo> m_devices;
    std::map<std::size_t, bool> m_hasVariables; ///< by the hash of a device binary
};

/// A note for a use that failed only because the program is compiled as OpenCL C 1.2.
std::optional<Diagnostic> adviceOnStandard(const std::vector<FeatureUse>& uses, const ProgramSource& program,
                                           const DeviceInfo& device);

} // namespace kiln

#pragma once

#include "core/model/device.h"

#include <optional>
#include <span>

namespace kiln {

/// A part of the kernel language that a device may lack.
enum class Feature {
    ProgramScopeVariables,
    GenericAddressSpace,
    WorkGroupFunctions,
    SubGroups,
    SubGroupShuffles,
    SubGroupRelativeShuffles,
    SubGroupBallots,
    SubGroupVotes,
    SubGroupArithmetic,
    SubGroupClusters,
    SubGroupRotations,
    IntelSubGroups,
    Half,
    Double,
    Pipes,
    DeviceEnqueue,
    Images,
    ReadWriteImages,
    ImageWrites3d,
    DepthImages,
    Atomics64,
    ExtendedAtomics64,
    FloatAtomics,
    AcquireRelease,
    SequentialConsistency,
    DeviceScope,
    AllDevicesScope,
    IntegerDotProducts,
    BitFields,
    Cxx,
};

struct FeatureInfo
{
    std::string_view name; ///< the extension or OpenCL C feature by which a device lists it
    std::string_view label;
    bool needsOpenclC2 = false; ///< OpenCL C 1.2 does not have it on any device
    bool isPartOfOpenclC2 = false; ///< every device with OpenCL C 2.0 has it
};

std::span<const FeatureInfo> allFeatures(); ///< in the order of Feature
const FeatureInfo& infoOf(Feature feature);
bool hasFeature(const Dialect& dialect, Feature feature);

/// The value of the last -cl-std option, such as "CL2.0". It is empty if there is none.
std::string requestedStandard(const std::vector<std::string>& options);

/// A place where a program uses a feature.
struct FeatureUse
{
    Feature feature = Feature::ProgramScopeVariables;
    std::string name; ///< of the variable or the built-in function; may be empty
    std::string file;
    int line = 0;
    int column = 0; ///< in bytes
    /// The kernels that need the feature when they run. It is empty where only the compiler needs it, as for a
    /// program-scope variable that nothing writes.
    std::vector<std::string> kernels;
    bool isExecuted = false; ///< a kernel that reaches this place needs the feature, even one of another unit
};

struct FeatureUses
{
    std::vector<FeatureUse> uses; ///< in the order of the source
    bool hasErrors = false; ///< the program would not build even on a device that has every feature
};

} // namespace kiln

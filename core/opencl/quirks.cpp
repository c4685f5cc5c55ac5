#include "core/opencl/quirks.h"

#include "core/model/cuda.h"
#include "core/model/features.h"
#include "core/os/process.h"

#include <fmt/format.h>

#include <cstdlib>

namespace kiln::cl::quirks {
namespace {

bool isPocl(std::string_view platformName)
{
    return platformName == "Portable Computing Language";
}

} // namespace

void enlargeThreadStacks()
{
    os::setThreadStackSize(std::size_t{256} << 20); // It takes only address space until it is touched.
}

std::string sourceName(std::string_view driverName)
{
    constexpr std::string_view prefix = "_cl_";
    return withoutRenaming(driverName.substr(driverName.starts_with(prefix) ? prefix.size() : 0));
}

bool failedOverArgumentInfo(std::string_view buildLog)
{
    return buildLog.find("ptxas") != std::string_view::npos && buildLog.find("Parsing error") != std::string_view::npos;
}

bool linkMayFailOverArgumentInfo(std::string_view platformName)
{
    return platformName == "NVIDIA CUDA";
}

bool linkNeedsArgumentInfoOption(std::string_view platformName)
{
    return isPocl(platformName);
}

bool cannotLink(std::string_view platformName, std::string_view driverVersion)
{
    return platformName == "rusticl" && driverVersion.starts_with("22.");
}

bool failedOverSpirvVersions(std::string_view linkLog)
{
    return linkLog.find("Conflicting SPIR-V versions") != std::string_view::npos;
}

bool omitsLocalVariables(std::string_view platformName, std::uint64_t localBytes, std::uint64_t privateBytes)
{
    return isPocl(platformName) && localBytes == 0 && privateBytes == 0;
}

bool countsConstantsAsVariables(std::string_view platformName)
{
    return platformName == "Intel(R) OpenCL";
}

bool hidesVariables(std::string_view platformName)
{
    return platformName == "NVIDIA CUDA" || isSimulator(platformName);
}

bool hasNoWritableData(std::string_view binary)
{
    const auto has = [&](std::string_view section) { return binary.find(section) != std::string_view::npos; };
    return has(".ocl.obj") && has(".symtab") && !has(".data") && !has(".ldata") && !has(".bss") && !has(".lbss");
}

bool isAssemblerOption(std::string_view option)
{
    return option.starts_with("-cl-nv-");
}

std::string_view figuresOption(std::string_view platformName)
{
    return platformName == "NVIDIA CUDA" ? "-cl-nv-verbose" : "";
}

void disableSilentCache()
{
    if (!std::getenv("CUDA_CACHE_DISABLE")) // A user who prefers the cache can set it to 0.
        os::setVariable("CUDA_CACHE_DISABLE", "1");
}

std::string_view unresolvedSymbol(std::string_view logLine)
{
    for (const std::string_view lead :
         {"Cannot find symbol ", "Unresolved extern function '", "Unresolved extern variable '"}) {
        if (const auto at = logLine.find(lead); at != std::string_view::npos) {
            logLine.remove_prefix(at + lead.size());
            return logLine.substr(0, logLine.find_first_of(" '"));
        }
    }
    return {};
}

std::string cacheBreakingOption(std::size_t sourceHash)
{
    return fmt::format("-DKILN_SOURCE_HASH=0x{:x}", sourceHash);
}

bool compilesAsNewestVersion(std::string_view platformName)
{
    return isPocl(platformName);
}

std::vector<std::string> unlistedFeatures(std::string_view platformName)
{
    if (platformName.starts_with("Intel(R) OpenCL"))
        return {std::string(infoOf(Feature::Cxx).name)};
    return {};
}

std::vector<std::string> unsafeFeatures(std::string_view platformName)
{
    const auto nameOf = [](Feature feature) { return std::string(infoOf(feature).name); };
    if (platformName == "NVIDIA CUDA")
        return {};
    if (isSimulator(platformName))
        return {nameOf(Feature::Half), nameOf(Feature::GenericAddressSpace)};
    return {nameOf(Feature::ProgramScopeVariables), nameOf(Feature::WorkGroupFunctions), nameOf(Feature::SubGroups)};
}

bool hasCycleCounter([[maybe_unused]] std::string_view platformName)
{
#ifdef __x86_64__
    return isPocl(platformName);
#else
    return false;
#endif
}

bool hasImplicitGenericPointers(std::string_view platformName)
{
    return platformName == "NVIDIA CUDA";
}

bool takesOptionsFromEnvironment(std::string_view platformName)
{
    if (platformName.starts_with("AMD"))
        return std::getenv("AMD_OCL_BUILD_OPTIONS") || std::getenv("AMD_OCL_BUILD_OPTIONS_APPEND");
    return (isPocl(platformName) && std::getenv("POCL_EXTRA_BUILD_FLAGS"))
        || (isSimulator(platformName) && std::getenv("OCLGRIND_BUILD_OPTIONS"));
}

std::vector<CompilerBug> compilerBugs(std::string_view platformName, std::string_view deviceName)
{
    if (deviceName.starts_with("llvmpipe"))
        return {CompilerBug::LoopLimit};
    if (!isPocl(platformName))
        return {};
    return {CompilerBug::StructParameter, CompilerBug::LocalInStaticFunction, CompilerBug::VectorTrigonometry,
            CompilerBug::BufferImageWidth, CompilerBug::NormalizedLayer};
}

std::uint64_t mostGroups(std::string_view platformName)
{
    return isPocl(platformName) ? UINT32_MAX : 0;
}

bool abortsOnSamplerTypedef(std::string_view platformName)
{
    return isPocl(platformName);
}

bool contendsWithHost(std::string_view platformName, std::uint32_t computeUnits)
{
    return isPocl(platformName) && computeUnits > 1;
}

bool flushBlocks(std::string_view platformName)
{
    return isSimulator(platformName);
}

bool breaksOutOfOrderQueues(std::string_view platformName)
{
    return isSimulator(platformName);
}

std::string_view optimizationOption(std::string_view platformName)
{
    return isSimulator(platformName) ? "-cl-opt-disable" : "";
}

bool hasWrongBuiltins(std::string_view platformName)
{
    return isSimulator(platformName);
}

bool isSimulator(std::string_view platformName)
{
    return platformName == "Oclgrind";
}

} // namespace kiln::cl::quirks

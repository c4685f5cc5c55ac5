#pragma once

#include "core/model/repairs.h"

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

/// Each way in which a real driver departs from the specification, and its workaround. docs/drivers.md lists them.
namespace kiln::cl::quirks {

/// PoCL keeps a whole work-group's private memory on one thread's stack, which a valid kernel can overflow. Call this
/// before the driver loads.
void enlargeThreadStacks();

/// PoCL renames kernels and parameters that are named like built-ins: `normalize` becomes `_cl_normalize`.
std::string sourceName(std::string_view driverName);

/// NVIDIA's assembler fails on a kernel with no parameters when argument info is asked for.
bool failedOverArgumentInfo(std::string_view buildLog);

/// NVIDIA's linker fails on such a kernel too, and gives no log that would show the cause.
bool linkMayFailOverArgumentInfo(std::string_view platformName);

/// PoCL keeps argument info only if the link asks for it again, although that is not a linker option.
bool linkNeedsArgumentInfoOption(std::string_view platformName);

/// The linker of Mesa 22's rusticl fails on every program, and damages the heap as it does.
bool cannotLink(std::string_view platformName, std::string_view driverVersion);

/// A newer rusticl compiles each program to the oldest SPIR-V that can express it, and its linker refuses a mixture.
bool failedOverSpirvVersions(std::string_view linkLog);

/// PoCL 6 reports no local or private memory for any kernel, though it still aborts on too many __local variables.
bool omitsLocalVariables(std::string_view platformName, std::uint64_t localBytes, std::uint64_t privateBytes);

/// Mesa's llvmpipe ends a work-item's loops after 65,535 iterations in all, so Kiln's own kernels stay below this.
constexpr int mostLoopTurns = 1 << 15;

/// Intel's CPU runtime counts constant tables and strings among a program's variables. Its binary holds an object file,
/// which has a writable section only if there are real ones.
bool countsConstantsAsVariables(std::string_view platformName);
bool hasNoWritableData(std::string_view binary);

/// NVIDIA and Oclgrind build program-scope variables as OpenCL C 2.0, but report none, since the device does not list
/// them.
bool hidesVariables(std::string_view platformName);

/// NVIDIA assembles at the link, so its own options count only if the link gets them too.
bool isAssemblerOption(std::string_view option);

/// The option that makes a driver log registers, stack and spills; empty if it has none. The others refuse NVIDIA's.
std::string_view figuresOption(std::string_view platformName);

/// A build that NVIDIA's cache answers has an empty log: no warnings and no figures. Call this before the driver loads.
void disableSilentCache();

/// PoCL and NVIDIA name a missing symbol when a build fails, but not when a link does. Empty for any other line of a
/// log.
std::string_view unresolvedSymbol(std::string_view logLine);

/// Drivers' caches overlook edits: PoCL's replays warnings with their old lines. An option that changes with every byte
/// of the source defeats that.
std::string cacheBreakingOption(std::size_t sourceHash);

/// PoCL reports OpenCL C 1.2 as the specification's default, but compiles as the newest version that it has.
bool compilesAsNewestVersion(std::string_view platformName);

/// Intel's runtime compiles C++ for OpenCL, but does not list the extension.
std::vector<std::string> unlistedFeatures(std::string_view platformName);

/// The features that a driver may build for a device that lacks them, and then run wrongly. With -cl-std=CL2.0,
/// PoCL 3.1 gives each kernel program-scope variables of its own, and rusticl combines only a part of a work-group.
/// Oclgrind and NVIDIA either refuse those or run them properly, but Oclgrind abandons a work-item at a half or a
/// generic pointer.
std::vector<std::string> unsafeFeatures(std::string_view platformName);

/// NVIDIA's compiler takes `int *p` for a generic pointer even in OpenCL C 1.2, and does not list the feature.
bool hasImplicitGenericPointers(std::string_view platformName);

/// PoCL compiles for the processor itself, so on x86 a kernel can read its cycle counter.
bool hasCycleCounter(std::string_view platformName);

/// Some drivers add build options from the environment, and a -D there can define any name.
bool takesOptionsFromEnvironment(std::string_view platformName);

/// PoCL 3.1 and 7 compute wrong values from three kinds of valid source, which core/language/repairs.h finds. Mesa's
/// llvmpipe cuts long loops short, and the repair for that makes the run fail.
std::vector<CompilerBug> compilerBugs(std::string_view platformName, std::string_view deviceName);

/// PoCL counts a launch's work-groups in 32 bits, and crashes on more. 0 for a driver with no known limit.
std::uint64_t mostGroups(std::string_view platformName);

/// PoCL knows a sampler by its type's name, and aborts on a launch whose parameter has a typedef of `sampler_t`.
bool abortsOnSamplerTypedef(std::string_view platformName);

/// PoCL's threads and the host fight over each command's locks, which doubles the cost of short commands between cores
/// that share no cache. They do not if the host queues a whole batch before any of it may start. Its one-unit device
/// has no threads, and in 3.1 hangs on the user event that this takes.
bool contendsWithHost(std::string_view platformName, std::uint32_t computeUnits);

/// Oclgrind's flush runs the commands, and so never returns while a user event is pending. It needs no flush.
bool flushBlocks(std::string_view platformName);

/// Oclgrind's out-of-order queues ignore barriers and markers. A queue that keeps the order is a valid stand-in.
bool breaksOutOfOrderQueues(std::string_view platformName);

/// Oclgrind refuses some of what its own optimiser writes, and silently computes wrong values from some: a `switch` on
/// `i & 3` takes the wrong case.
std::string_view optimizationOption(std::string_view platformName);

/// Oclgrind computes some built-ins wrongly. core/engine/oclgrind_repairs.cl lists and replaces them.
bool hasWrongBuiltins(std::string_view platformName);

/// Oclgrind claims every device type at once.
bool isSimulator(std::string_view platformName);

} // namespace kiln::cl::quirks

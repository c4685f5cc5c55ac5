#include "core/planning/launch_limits.h"

#include "core/model/cuda.h"
#include "core/model/error.h"
#include "core/model/features.h"
#include "core/model/text.h"
#include "core/sources/links.h"
#include "core/sources/sources.h"

#include <numeric>

namespace kiln {
namespace {

std::string inDimension(std::size_t dimension, const LaunchValues& values)
{
    return values.global.size() > 1 ? fmt::format(" in dimension {}", dimension) : "";
}

void checkGroup(const LaunchValues& values, const KernelInfo& kernel, const DeviceInfo* device)
{
    if (contains(values.local, 0U))
        refuse("A local size is at least 1. Leave it out to let the driver choose.");
    Shape full = values.local;
    full.resize(3, 1);
    if (!kernel.requiredGroup.empty() && full != kernel.requiredGroup)
        refuse("{} has reqd_work_group_size({}), and this launch's groups are {}. {}", kernel.name,
               fmt::join(kernel.requiredGroup, ", "), formatShape(values.local),
               elementCount({kernel.requiredGroup.begin() + std::ssize(values.local), kernel.requiredGroup.end()}) > 1
                   ? "Give the global size that many dimensions."
                   : "Leave the local size out to use the kernel's.");
    if (!device)
        return;
    if (elementCount(values.local) > device->limits.groupSize)
        refuse("The local size {} makes work-groups of {} work-items, and the limit on {} is {}.",
               formatShape(values.local), elementCount(values.local), device->name, device->limits.groupSize);
    for (std::size_t d = 0; d < values.local.size(); ++d) {
        if (values.local[d] > device->limits.groupExtent[d])
            refuse("The local size {}{} is above the limit on {}, which is {}.", values.local[d],
                   inDimension(d, values), device->name, device->limits.groupExtent[d]);
    }
}

/// OpenCL 2 requires non-uniform work-groups, and OpenCL 3 makes them optional. Oclgrind has them too.
bool hasPartialGroups(const DeviceInfo& device)
{
    const Property* support = findNamed(device.properties.all(), "CL_DEVICE_NON_UNIFORM_WORK_GROUP_SUPPORT");
    const bool* answer = support ? std::get_if<bool>(&support->data) : nullptr;
    return answer ? *answer
                  : device.text("CL_DEVICE_VERSION").starts_with("OpenCL 2.") || device.type == DeviceType::Simulator;
}

bool buildAllowsPartialGroups(const ProgramSpec& program, const PlanContext& context)
{
    const std::vector<std::string> options = gatherOptions(program, context.scope, context.files);
    std::string standard = requestedStandard(options);
    // The standard of a program that is compiled already is known only to the driver, which then decides.
    if (standard.empty() && !program.isCompiled())
        standard = context.device ? context.device->dialect.standard : "CL1.2";
    return !standard.starts_with("CL1.") && !contains(options, "-cl-uniform-work-group-size");
}

void checkSamplers(const LaunchPlan& launch, const KernelInfo& kernel)
{
    for (std::size_t i = 0; i < kernel.parameters.size(); ++i) {
        const std::string& name = kernel.parameters[i].name;
        if (!contains(kernel.usage.unnormalizedSamplers, name))
            continue;
        if (const auto* sampler = std::get_if<Sampler>(&launch.arguments.at(i).form); sampler && sampler->normalized)
            refuse("{} has normalized coordinates, and with those PoCL reads the wrong layer of a layered texture. "
                   "Choose another device, such as Intel's or an NVIDIA GPU.",
                   name);
    }
}

void checkWarps(const Shape& local, const KernelInfo& kernel)
{
    if (local.empty() || elementCount(local) > largestBlock)
        refuse("{} uses warps, so it needs a local size, of at most {} work-items as in CUDA.", kernel.name,
               largestBlock);
    if (kernel.usage.warps == Warps::InSubGroups && local.front() % warpWidth != 0
        && elementCount(local) > local.front())
        refuse("{} uses warps and only threadIdx.x, so its local size must be one row, or rows of a multiple of {}.",
               kernel.name, warpWidth);
}

void checkGlobal(const LaunchValues& values, const DeviceInfo* device, PartialGroups partialGroups)
{
    const std::uint64_t items = elementCount(values.global);
    if (device && device->limits.groupCount > 0) {
        const std::uint64_t groups =
            items / (values.local.empty() ? device->limits.groupSize : elementCount(values.local));
        if (groups > device->limits.groupCount)
            refuse("The launch has at least {} work-groups, and the limit on {} is {}. Use a smaller global size or "
                   "larger groups.",
                   formatCount(groups), device->name, formatCount(device->limits.groupCount));
    }
    for (std::size_t d = 0; d < values.global.size(); ++d) {
        const std::uint64_t global = values.global[d];
        if (const std::uint64_t local = values.local.empty() ? 1 : values.local[d];
            global % local != 0 && partialGroups != PartialGroups::Allowed)
            refuse("Global size {0}{1} is not a multiple of local size {2}; use round_up({0}, {2}) = {3}, and let the "
                   "kernel skip the extra work-items.{4}",
                   global, inDimension(d, values), local, (global / local + 1) * local,
                   device && partialGroups == PartialGroups::NotInThisBuild
                       ? " Or build with -cl-std=CL2.0 or later and without -cl-uniform-work-group-size, since this "
                         "device has non-uniform work-groups."
                       : "");
        const std::uint64_t end = global + (values.offset.empty() ? 0 : values.offset[d]);
        if (device && device->dialect.addressBits == 32 && end >> 32 != 0)
            refuse("Work-item ids up to {} do not fit the 32 bits of {}.", end, device->name);
    }
}

void checkArgumentSpace(const LaunchPlan& launch, const LaunchValues& values, const KernelInfo& kernel,
                        const DeviceInfo& device)
{
    const std::uint64_t declared = kernel.resources ? kernel.resources->localBytes : 0;
    const Int128 local = std::accumulate(values.localBytes.begin(), values.localBytes.end(), Int128{declared});
    if (local > device.limits.localBytes) {
        const auto largest = std::ranges::max_element(values.localBytes);
        const bool byArgument = local > declared;
        at(byArgument ? joinPlace("args", launch.arguments[largest - values.localBytes.begin()].name) : "launch", [&] {
            refuse("{} needs {} of local memory{}, and {} has {}. Use smaller __local arrays.", kernel.name,
                   formatBytes(static_cast<std::uint64_t>(std::min<Int128>(local, ~std::uint64_t{0}))),
                   byArgument && declared >= 64
                       ? fmt::format(" ({} of it declared in the kernel)", formatBytes(declared))
                       : "",
                   device.name, formatBytes(device.limits.localBytes));
        });
    }
    std::uint64_t total = 0;
    for (const Bytes& data : values.data)
        total += data.empty() ? device.dialect.addressBits / 8 : data.size();
    if (total > device.limits.parameterBytes)
        refuse("The arguments of {} take {}, and the limit on {} is {}. Pass some in a buffer.", kernel.name,
               formatBytes(total), device.name, formatBytes(device.limits.parameterBytes));
}

} // namespace

PartialGroups partialGroupsOf(const std::string& program, const PlanContext& context)
{
    if (context.device && !hasPartialGroups(*context.device))
        return PartialGroups::NotOnThisDevice;
    const ProgramSpec* spec = findNamed(context.workspace.programs, program);
    const auto allows = [&](const ProgramSpec* unit) { return buildAllowsPartialGroups(*unit, context); };
    return spec && std::ranges::all_of(linkedPrograms(context.workspace, *spec), allows)
             ? PartialGroups::Allowed
             : PartialGroups::NotInThisBuild;
}

void checkLaunch(const LaunchPlan& launch, const LaunchValues& values, const KernelInfo& kernel,
                 const DeviceInfo* device, PartialGroups partialGroups, PreparedRun& run)
{
    if (!values.local.empty())
        at("local", [&] { checkGroup(values, kernel, device); });
    if (kernel.usage.warps != Warps::Any)
        at("local", [&] { checkWarps(values.local, kernel); });
    checkSamplers(launch, kernel);
    at("global", [&] { checkGlobal(values, device, partialGroups); });
    if (device)
        checkArgumentSpace(launch, values, kernel, *device);

    // Only a warning: NVIDIA's driver reports 256 for kernels that run with 1024.
    const std::uint64_t group = elementCount(values.local);
    if (kernel.resources && kernel.requiredGroup.empty() && group > kernel.resources->groupSize)
        run.warn(joinPlace(launch.path, "local"),
                 fmt::format("The driver vouches for work-groups of up to {} for {}, and may refuse {}.",
                             kernel.resources->groupSize, kernel.name, group));
}

} // namespace kiln

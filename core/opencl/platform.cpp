#include "core/opencl/platform.h"

#include "core/model/text.h"
#include "core/opencl/properties.h"
#include "core/opencl/quirks.h"
#include "core/os/process.h"

namespace kiln::cl {
namespace {

/// Calls a function that lists handles, first for their number. `none` is its code for an empty list.
template<typename Id, typename List>
std::vector<Id> listIds(std::string_view action, cl_int none, List list)
{
    cl_uint count = 0;
    const cl_int code = list(0, nullptr, &count);
    if (code == none || (code == CL_SUCCESS && count == 0))
        return {};
    check(code, action);
    std::vector<Id> ids(count);
    check(list(count, ids.data(), nullptr), action);
    return ids;
}

DeviceType typeOf(cl_device_type bits, std::string_view platformName)
{
    if (quirks::isSimulator(platformName))
        return DeviceType::Simulator;
    if (bits & CL_DEVICE_TYPE_GPU)
        return DeviceType::Gpu;
    if (bits & CL_DEVICE_TYPE_CPU)
        return DeviceType::Cpu;
    return bits & CL_DEVICE_TYPE_ACCELERATOR ? DeviceType::Accelerator : DeviceType::Other;
}

std::vector<std::string> standardsOf(const Device& device)
{
    std::vector<std::string> standards{"CL1.0", "CL1.1", "CL1.2"};
    attempt([&] {
        if (device.version() >= 300) {
            for (const auto& entry : device.info<std::vector<cl_name_version>>(CL_DEVICE_OPENCL_C_ALL_VERSIONS)) {
                if (CL_VERSION_MAJOR(entry.version) > 1)
                    standards.push_back(
                        fmt::format("CL{}.{}", CL_VERSION_MAJOR(entry.version), CL_VERSION_MINOR(entry.version)));
            }
        } else if (device.info<std::string>(CL_DEVICE_OPENCL_C_VERSION).starts_with("OpenCL C 2")) {
            standards.emplace_back("CL2.0");
        }
    });
    return standards;
}

Dialect dialectOf(const Device& device, std::string_view platformName)
{
    Dialect dialect{.extensions = kiln::split(device.info<std::string>(CL_DEVICE_EXTENSIONS), ' '),
                    .images = device.info<cl_bool>(CL_DEVICE_IMAGE_SUPPORT) != CL_FALSE,
                    .addressBits = static_cast<int>(device.info<cl_uint>(CL_DEVICE_ADDRESS_BITS)),
                    .standards = standardsOf(device),
                    .unlistedFeatures = quirks::unlistedFeatures(platformName),
                    .unsafeFeatures = quirks::unsafeFeatures(platformName),
                    .mayDefineAnyName = quirks::takesOptionsFromEnvironment(platformName),
                    .hasImplicitGenericPointers = quirks::hasImplicitGenericPointers(platformName),
                    .hasCycleCounter = device.isCpu() && quirks::hasCycleCounter(platformName)};
    if (device.version() >= 300) {
        attempt([&] {
            for (const auto& feature : device.info<std::vector<cl_name_version>>(CL_DEVICE_OPENCL_C_FEATURES))
                dialect.extensions.emplace_back(feature.name);
        });
        if (quirks::compilesAsNewestVersion(platformName))
            dialect.standard = "CL3.0";
    }
    dialect.bugs = quirks::compilerBugs(platformName, device.info<std::string>(CL_DEVICE_NAME));
    return dialect;
}

DeviceMemory memoryOf(const Device& device)
{
    const auto size = [&](cl_device_info name) {
        std::uint64_t value = 0;
        attempt([&] { value = device.info<std::size_t>(name); });
        return value;
    };
    const std::uint64_t svm = device.version() >= 200 ? size(CL_DEVICE_SVM_CAPABILITIES) : 0;
    const std::uint64_t width = size(CL_DEVICE_IMAGE2D_MAX_WIDTH);
    const std::uint64_t height = size(CL_DEVICE_IMAGE2D_MAX_HEIGHT);
    const std::uint64_t layers = size(CL_DEVICE_IMAGE_MAX_ARRAY_SIZE);
    return {.subBufferAlignment = std::max(device.info<cl_uint>(CL_DEVICE_MEM_BASE_ADDR_ALIGN) / 8, 1U),
            .hasSvm = (svm & CL_DEVICE_SVM_COARSE_GRAIN_BUFFER) != 0,
            .hasFineSvm = (svm & CL_DEVICE_SVM_FINE_GRAIN_BUFFER) != 0,
            .largestImages = {Shape{width}, Shape{std::max(width, size(CL_DEVICE_IMAGE_MAX_BUFFER_SIZE))},
                              Shape{layers, width}, Shape{height, width}, Shape{layers, height, width},
                              Shape{size(CL_DEVICE_IMAGE3D_MAX_DEPTH), size(CL_DEVICE_IMAGE3D_MAX_HEIGHT),
                                    size(CL_DEVICE_IMAGE3D_MAX_WIDTH)}}};
}

} // namespace

int versionIn(std::string_view text)
{
    return text.size() > 9 ? (text[7] - '0') * 100 + (text[9] - '0') * 10 : 100;
}

int Device::version() const
{
    return versionIn(info<std::string>(CL_DEVICE_VERSION));
}

std::vector<Device> Device::split(const Partition& partition) const
{
    std::vector<cl_device_partition_property> request{CL_DEVICE_PARTITION_EQUALLY + static_cast<int>(partition.scheme)};
    for (const std::uint32_t value : partition.values)
        request.push_back(partition.scheme == Partition::Scheme::Affinity ? 1 << value : value);
    request.insert(request.end(), {CL_DEVICE_PARTITION_BY_COUNTS_LIST_END, 0});
    const auto ids = listIds<cl_device_id>("partition the device", CL_DEVICE_NOT_FOUND, [&](auto... arguments) {
        return clCreateSubDevices(m_id, request.data(), arguments...);
    });
    return {ids.begin(), ids.end()};
}

std::string Device::platformName() const
{
    return cl::info<std::string>(clGetPlatformInfo, info<cl_platform_id>(CL_DEVICE_PLATFORM), CL_PLATFORM_NAME);
}

bool Device::isCpu() const
{
    return (info<cl_device_type>(CL_DEVICE_TYPE) & CL_DEVICE_TYPE_CPU) != 0;
}

bool Device::takesSpirv() const
{
    std::string languages;
    if (version() >= 210)
        attempt([&] { languages = info<std::string>(CL_DEVICE_IL_VERSION); });
    return languages.find("SPIR-V") != std::string::npos;
}

DeviceInfo Device::describe(const std::string& platformName) const
{
    auto extent = info<std::vector<std::size_t>>(CL_DEVICE_MAX_WORK_ITEM_SIZES);
    extent.resize(3, 1);
    return {.name = std::string(trimmed(info<std::string>(CL_DEVICE_NAME))),
            .vendor = info<std::string>(CL_DEVICE_VENDOR),
            .platform = platformName,
            .type = typeOf(info<cl_device_type>(CL_DEVICE_TYPE), platformName),
            .limits = {.groupSize = info<std::size_t>(CL_DEVICE_MAX_WORK_GROUP_SIZE),
                       .groupExtent = {extent[0], extent[1], extent[2]},
                       .localBytes = info<cl_ulong>(CL_DEVICE_LOCAL_MEM_SIZE),
                       .allocationBytes = info<cl_ulong>(CL_DEVICE_MAX_MEM_ALLOC_SIZE),
                       .globalBytes = info<cl_ulong>(CL_DEVICE_GLOBAL_MEM_SIZE),
                       .constantBytes = info<cl_ulong>(CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE),
                       .parameterBytes = info<std::size_t>(CL_DEVICE_MAX_PARAMETER_SIZE),
                       .groupCount = quirks::mostGroups(platformName)},
            .dialect = dialectOf(*this, platformName),
            .properties = SharedProperties(deviceProperties(*this)),
            .driverVersion = info<std::string>(CL_DRIVER_VERSION),
            .takesSpirv = takesSpirv(),
            .memory = memoryOf(*this)};
}

std::vector<Platform> Platform::load(const std::string& library)
{
    quirks::enlargeThreadStacks();
    quirks::disableSilentCache();
    os::setVariable("OCL_ICD_VENDORS", library); // for ocl-icd
    os::setVariable("OCL_ICD_FILENAMES", library); // for Khronos' loader
    const os::Library driver(library, os::Library::Binding::Lazy);

    // Some loaders show the system's drivers whatever the variables say, so the driver is asked for its own platforms.
    const auto lookUp = reinterpret_cast<void* (*)(const char*)>(driver.find("clGetExtensionFunctionAddress"));
    const auto listOwn =
        reinterpret_cast<clIcdGetPlatformIDsKHR_fn>(lookUp ? lookUp("clIcdGetPlatformIDsKHR") : nullptr);
    if (!listOwn)
        refuse("{} is not an OpenCL driver: it lacks clIcdGetPlatformIDsKHR.", library);
    const auto loaded = listIds<cl_platform_id>("list its platforms", CL_PLATFORM_NOT_FOUND_KHR, clGetPlatformIDs);
    std::vector<Platform> platforms;
    for (cl_platform_id id : listIds<cl_platform_id>("list its platforms", CL_PLATFORM_NOT_FOUND_KHR, listOwn)) {
        if (contains(loaded, id))
            platforms.emplace_back(id, driver.path());
    }
    return platforms;
}

std::vector<Device> Platform::devices() const
{
    const auto ids = listIds<cl_device_id>("list its devices", CL_DEVICE_NOT_FOUND, [&](auto... arguments) {
        return clGetDeviceIDs(m_id, CL_DEVICE_TYPE_ALL, arguments...);
    });
    return {ids.begin(), ids.end()};
}

PlatformInfo Platform::describe() const
{
    PlatformInfo platform{info<std::string>(clGetPlatformInfo, m_id, CL_PLATFORM_NAME), m_library,
                          platformProperties(m_id)};
    for (const Device& device : devices())
        platform.devices.push_back(device.describe(platform.name));
    return platform;
}

} // namespace kiln::cl

#include "core/opencl/properties.h"

#include "core/model/text.h"
#include "core/opencl/device_table.h"
#include "core/opencl/program.h"

namespace kiln::cl {
namespace {

std::vector<Property> formatProperties(const Context& context)
{
    std::vector<Property> properties;
    for (std::size_t number = 0; number < 2 * imageKindCount; ++number) {
        const auto kind = static_cast<ImageKind>(number / 2);
        const bool isWritten = number % 2 == 1;
        Property property{.name = fmt::format("{} {}", isWritten ? "read_write" : "read_only", imageTypeName(kind)),
                          .group = "Image formats",
                          .label = fmt::format("{}, to {}", imageTypeName(kind), isWritten ? "write" : "read"),
                          .meaning = "Channel orders and types, from clGetSupportedImageFormats."};
        for (const ImageFormat& format : imageFormats(context, kind, isWritten))
            property.items.push_back(format.text());
        property.data = property.text = fmt::format("{}", fmt::join(property.items, ", "));
        if (!property.items.empty())
            properties.push_back(std::move(property));
    }
    return properties;
}

} // namespace

std::vector<Property> deviceProperties(const Device& device)
{
    Capabilities capabilities{device.version(), split(device.info<std::string>(CL_DEVICE_EXTENSIONS), ' ')};
    if (device.info<cl_bool>(CL_DEVICE_IMAGE_SUPPORT))
        capabilities.names.emplace_back("images");
    if (device.info<cl_device_type>(CL_DEVICE_TYPE) & CL_DEVICE_TYPE_GPU)
        capabilities.names.emplace_back("gpu");
    const auto query = [&](cl_uint name) { return device.info<Bytes>(name); };
    std::vector<Property> properties;
    for (const PropertyGroup& group : deviceTable())
        readProperties(group, capabilities, query, properties);
    // Where the LUID is not valid, NVIDIA's driver answers with whatever was in its memory.
    const Property* isValid = findNamed(properties, "CL_DEVICE_LUID_VALID_KHR");
    if (Property* luid = findNamed(properties, "CL_DEVICE_LUID_KHR");
        luid && isValid && isValid->data == Property::Data(false)) {
        luid->data = std::string();
        luid->text = "none";
    }
    return properties;
}

std::vector<Property> platformProperties(cl_platform_id platform)
{
    const auto text = [&](cl_uint name) { return info<std::string>(clGetPlatformInfo, platform, name); };
    const auto query = [&](cl_uint name) { return info<Bytes>(clGetPlatformInfo, platform, name); };
    std::vector<Property> properties;
    readProperties(platformTable(), {versionIn(text(CL_PLATFORM_VERSION)), split(text(CL_PLATFORM_EXTENSIONS), ' ')},
                   query, properties);

    using LoaderQuery = cl_int (*)(cl_uint, std::size_t, void*, std::size_t*);
    if (const auto ask = reinterpret_cast<LoaderQuery>(clGetExtensionFunctionAddress("clGetICDLoaderInfoOCLICD"))) {
        const auto ofLoader = [&](cl_uint name) { return info<Bytes>(ask, name); };
        readProperties(loaderTable(), {}, ofLoader, properties);
    }
    constexpr std::uint64_t headers = CL_TARGET_OPENCL_VERSION;
    properties.push_back({"CL_TARGET_OPENCL_VERSION", std::string(loaderTable().title), "Headers", headers,
                          fmt::format("OpenCL {}.{}", headers / 100, headers / 10 % 10),
                          "The OpenCL headers that kiln-worker was built with."});
    return properties;
}

std::vector<Property> costlyProperties(const Context& context)
{
    constexpr std::array rows{KILN_ROW(CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE, "A kernel's group multiple",
                                       formats::count, "What a small kernel's local size is best a multiple of.")};
    const auto query = [&](cl_uint name) {
        Program program =
            Program::fromSource(context, "kernel void twice(global float *a) { a[get_global_id(0)] *= 2; }");
        program.build("");
        if (!program.succeeded())
            refuse("The driver could not build a kernel.");
        return info<Bytes>(clGetKernelWorkGroupInfo, program.kernels().at(0).get(), context.device().id(), name);
    };
    std::vector<Property> properties;
    readProperties({"Execution", rows}, {}, query, properties);
    std::ranges::move(formatProperties(context), std::back_inserter(properties));
    return properties;
}

} // namespace kiln::cl

#include "core/model/opencl_errors.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

namespace kiln {
namespace {

struct OpenClError
{
    int code;
    std::string_view name, meaning;
};

constexpr auto openClErrors = std::to_array<OpenClError>({
    {-1, "CL_DEVICE_NOT_FOUND", "No device is of the wanted type."},
    {-2, "CL_DEVICE_NOT_AVAILABLE", "The device is in use or switched off."},
    {-3, "CL_COMPILER_NOT_AVAILABLE", "The driver has no compiler."},
    {-4, "CL_MEM_OBJECT_ALLOCATION_FAILURE", "The device is out of memory."},
    {-5, "CL_OUT_OF_RESOURCES", "The device lacks registers or memory, or an earlier kernel has faulted."},
    {-6, "CL_OUT_OF_HOST_MEMORY", "The host is out of memory."},
    {-7, "CL_PROFILING_INFO_NOT_AVAILABLE", "The queue does not profile, or the command has not finished."},
    {-8, "CL_MEM_COPY_OVERLAP", "The source and the destination overlap."},
    {-9, "CL_IMAGE_FORMAT_MISMATCH", "The two images have different formats."},
    {-10, "CL_IMAGE_FORMAT_NOT_SUPPORTED", "The device lacks this image format."},
    {-11, "CL_BUILD_PROGRAM_FAILURE", "The source has errors; see its build log."},
    {-12, "CL_MAP_FAILURE", "The memory cannot be mapped."},
    {-13, "CL_MISALIGNED_SUB_BUFFER_OFFSET", "A sub-buffer's offset is no multiple of the device's alignment."},
    {-14, "CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST", "A command that it waits for has failed."},
    {-15, "CL_COMPILE_PROGRAM_FAILURE", "The source has errors; see its build log."},
    {-16, "CL_LINKER_NOT_AVAILABLE", "The driver has no linker."},
    {-17, "CL_LINK_PROGRAM_FAILURE", "A function is missing or defined twice; see the build log."},
    {-18, "CL_DEVICE_PARTITION_FAILED", "The device cannot be split that way."},
    {-19, "CL_KERNEL_ARG_INFO_NOT_AVAILABLE", "The program was built without -cl-kernel-arg-info."},
    {-30, "CL_INVALID_VALUE", "An argument is out of range, such as a region past the end of a buffer."},
    {-31, "CL_INVALID_DEVICE_TYPE", "The device type is unknown."},
    {-32, "CL_INVALID_PLATFORM", "The platform is not valid."},
    {-33, "CL_INVALID_DEVICE", "The device is not valid, or not one of the context's."},
    {-34, "CL_INVALID_CONTEXT", "The objects belong to different contexts."},
    {-35, "CL_INVALID_QUEUE_PROPERTIES", "The device lacks such queues."},
    {-36, "CL_INVALID_COMMAND_QUEUE", "The queue is not valid, perhaps after a kernel has faulted."},
    {-37, "CL_INVALID_HOST_PTR", "The host pointer does not go with the flags."},
    {-38, "CL_INVALID_MEM_OBJECT", "A buffer or image is not valid, or of the wrong kind."},
    {-39, "CL_INVALID_IMAGE_FORMAT_DESCRIPTOR", "The image format is not valid."},
    {-40, "CL_INVALID_IMAGE_SIZE", "The image is too large for the device."},
    {-41, "CL_INVALID_SAMPLER", "The sampler is not valid."},
    {-42, "CL_INVALID_BINARY", "The binary is damaged, or for another device or driver."},
    {-43, "CL_INVALID_BUILD_OPTIONS", "The compiler does not know an option."},
    {-44, "CL_INVALID_PROGRAM", "The program is not valid."},
    {-45, "CL_INVALID_PROGRAM_EXECUTABLE", "The program has not been built for this device."},
    {-46, "CL_INVALID_KERNEL_NAME", "The program has no kernel of that name."},
    {-47, "CL_INVALID_KERNEL_DEFINITION", "The kernel's signature differs between devices."},
    {-48, "CL_INVALID_KERNEL", "The kernel is not valid."},
    {-49, "CL_INVALID_ARG_INDEX", "The kernel has no parameter at that position."},
    {-50, "CL_INVALID_ARG_VALUE", "The parameter does not take this kind of value."},
    {-51, "CL_INVALID_ARG_SIZE", "The value's size is not that of the parameter's type."},
    {-52, "CL_INVALID_KERNEL_ARGS", "An argument has not been set."},
    {-53, "CL_INVALID_WORK_DIMENSION", "A launch has 1 to 3 dimensions."},
    {-54, "CL_INVALID_WORK_GROUP_SIZE",
     "The local size is too large for the kernel, or does not divide the global size."},
    {-55, "CL_INVALID_WORK_ITEM_SIZE", "The local size is too large in one dimension."},
    {-56, "CL_INVALID_GLOBAL_OFFSET", "The offset is too large."},
    {-57, "CL_INVALID_EVENT_WAIT_LIST", "The wait list does not match its length, or has a bad event."},
    {-58, "CL_INVALID_EVENT", "An event is not valid."},
    {-59, "CL_INVALID_OPERATION", "The object's flags or state, or the device, do not allow this."},
    {-60, "CL_INVALID_GL_OBJECT", "The OpenGL object is not valid."},
    {-61, "CL_INVALID_BUFFER_SIZE", "The size is 0, or more than the device can allocate at once."},
    {-62, "CL_INVALID_MIP_LEVEL", "The texture has no such level."},
    {-63, "CL_INVALID_GLOBAL_WORK_SIZE", "The global size is 0 or too large."},
    {-64, "CL_INVALID_PROPERTY", "A property is unknown, or given twice."},
    {-65, "CL_INVALID_IMAGE_DESCRIPTOR", "The image's description is not valid."},
    {-66, "CL_INVALID_COMPILER_OPTIONS", "The compiler does not know an option."},
    {-67, "CL_INVALID_LINKER_OPTIONS", "The linker does not know an option."},
    {-68, "CL_INVALID_DEVICE_PARTITION_COUNT", "The counts do not fit the device."},
    {-69, "CL_INVALID_PIPE_SIZE", "The pipe's size is not valid."},
    {-70, "CL_INVALID_DEVICE_QUEUE", "The device queue is not valid."},
    {-1001, "CL_PLATFORM_NOT_FOUND_KHR", "The loader has found no driver."},
});

} // namespace

std::string openClErrorName(int code)
{
    const auto* known = std::ranges::find(openClErrors, code, &OpenClError::code);
    return known != openClErrors.end() ? std::string(known->name) : fmt::format("error {}", code);
}

std::string_view openClErrorMeaning(int code)
{
    const auto* known = std::ranges::find(openClErrors, code, &OpenClError::code);
    return known != openClErrors.end() ? known->meaning : "";
}

} // namespace kiln

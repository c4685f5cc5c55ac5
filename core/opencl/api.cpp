#include "core/opencl/api.h"

#include <algorithm>
#include <array>

namespace kiln::cl {
namespace {

struct Code
{
    cl_int code;
    std::string_view name;
    std::string_view advice;
};

#define KILN_CODE(code, advice)                                                                                        \
    Code                                                                                                               \
    {                                                                                                                  \
        code, #code, advice                                                                                            \
    }

constexpr std::array codes{
    KILN_CODE(CL_DEVICE_NOT_FOUND, ""),
    KILN_CODE(CL_DEVICE_NOT_AVAILABLE, "Another program may hold the device."),
    KILN_CODE(CL_COMPILER_NOT_AVAILABLE, "This driver has no compiler."),
    KILN_CODE(CL_MEM_OBJECT_ALLOCATION_FAILURE, "The device is out of memory; use smaller buffers."),
    KILN_CODE(CL_OUT_OF_RESOURCES,
              "The device lacks registers or memory for this; try a smaller local size or buffers."),
    KILN_CODE(CL_OUT_OF_HOST_MEMORY, "This machine is out of memory; use smaller buffers."),
    KILN_CODE(CL_PROFILING_INFO_NOT_AVAILABLE, ""),
    KILN_CODE(CL_BUILD_PROGRAM_FAILURE, ""),
    KILN_CODE(CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST, ""),
    KILN_CODE(CL_LINK_PROGRAM_FAILURE, ""),
    KILN_CODE(CL_KERNEL_ARG_INFO_NOT_AVAILABLE, ""),
    KILN_CODE(CL_DEVICE_PARTITION_FAILED, ""),
    KILN_CODE(CL_INVALID_DEVICE_PARTITION_COUNT, ""),
    KILN_CODE(CL_INVALID_VALUE, ""),
    KILN_CODE(CL_INVALID_PLATFORM, ""),
    KILN_CODE(CL_INVALID_DEVICE, ""),
    KILN_CODE(CL_INVALID_CONTEXT, ""),
    KILN_CODE(CL_INVALID_COMMAND_QUEUE, ""),
    KILN_CODE(CL_INVALID_MEM_OBJECT, "The parameter does not take this kind of memory."),
    KILN_CODE(CL_INVALID_BINARY, ""),
    KILN_CODE(CL_COMPILE_PROGRAM_FAILURE, ""),
    KILN_CODE(CL_INVALID_COMPILER_OPTIONS, "It does not know one of the program's options."),
    KILN_CODE(CL_INVALID_LINKER_OPTIONS, "It does not know one of the program's options."),
    KILN_CODE(CL_INVALID_PROGRAM, ""),
    KILN_CODE(CL_INVALID_KERNEL_NAME, "It may call a function that is declared, but defined nowhere."),
    KILN_CODE(CL_INVALID_BUILD_OPTIONS, "It does not know one of the program's options."),
    KILN_CODE(CL_INVALID_PROGRAM_EXECUTABLE, ""),
    KILN_CODE(CL_INVALID_ARG_VALUE, "The parameter does not take this kind of value."),
    KILN_CODE(CL_INVALID_ARG_SIZE, "The value's size is not the size of the parameter's type on this device."),
    KILN_CODE(CL_INVALID_KERNEL_ARGS, ""),
    KILN_CODE(CL_INVALID_WORK_GROUP_SIZE, "The kernel cannot run in groups this large; try a smaller local size."),
    KILN_CODE(CL_INVALID_WORK_ITEM_SIZE, "Try a smaller local size."),
    KILN_CODE(CL_INVALID_GLOBAL_OFFSET, "Try a smaller offset."),
    KILN_CODE(CL_INVALID_OPERATION, ""),
    KILN_CODE(CL_INVALID_BUFFER_SIZE, "Use a smaller buffer."),
    KILN_CODE(CL_INVALID_GLOBAL_WORK_SIZE, "Try a smaller global size."),
    KILN_CODE(CL_PLATFORM_NOT_FOUND_KHR, ""),
};

const Code* find(cl_int code)
{
    const auto* found = std::ranges::find(codes, code, &Code::code);
    return found == codes.end() ? nullptr : found;
}

} // namespace

std::string errorName(cl_int code)
{
    const Code* known = find(code);
    return known ? std::string(known->name) : fmt::format("error {}", code);
}

void check(cl_int code, std::string_view action)
{
    if (code == CL_SUCCESS)
        return;
    const std::string_view advice = find(code) ? find(code)->advice : "";
    refuse("The driver could not {} ({}).{}{}", action, errorName(code), advice.empty() ? "" : " ", advice);
}

} // namespace kiln::cl

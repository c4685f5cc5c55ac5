#include "core/opencl/api.h"

#include <algorithm>
#include <array>

namespace kiln::cl {
namespace {

/// What a user of Kiln can do about an error.
struct Code
{
    cl_int code;
    std::string_view advice;
};

constexpr std::array codes{
    Code{CL_DEVICE_NOT_AVAILABLE, "Another program may hold the device."},
    Code{CL_COMPILER_NOT_AVAILABLE, "This driver has no compiler."},
    Code{CL_MEM_OBJECT_ALLOCATION_FAILURE, "The device is out of memory; use smaller buffers."},
    Code{CL_OUT_OF_RESOURCES, "The device lacks registers or memory for this; try a smaller local size or buffers."},
    Code{CL_OUT_OF_HOST_MEMORY, "This machine is out of memory; use smaller buffers."},
    Code{CL_INVALID_MEM_OBJECT, "The parameter does not take this kind of memory."},
    Code{CL_INVALID_COMPILER_OPTIONS, "It does not know one of the program's options."},
    Code{CL_INVALID_LINKER_OPTIONS, "It does not know one of the program's options."},
    Code{CL_INVALID_KERNEL_NAME, "It may call a function that is declared, but defined nowhere."},
    Code{CL_INVALID_BUILD_OPTIONS, "It does not know one of the program's options."},
    Code{CL_INVALID_ARG_VALUE, "The parameter does not take this kind of value."},
    Code{CL_INVALID_ARG_SIZE, "The value's size is not the size of the parameter's type on this device."},
    Code{CL_INVALID_WORK_GROUP_SIZE, "The kernel cannot run in groups this large; try a smaller local size."},
    Code{CL_INVALID_WORK_ITEM_SIZE, "Try a smaller local size."},
    Code{CL_INVALID_GLOBAL_OFFSET, "Try a smaller offset."},
    Code{CL_INVALID_BUFFER_SIZE, "Use a smaller buffer."},
    Code{CL_INVALID_GLOBAL_WORK_SIZE, "Try a smaller global size."},
};

const Code* find(cl_int code)
{
    const auto* found = std::ranges::find(codes, code, &Code::code);
    return found == codes.end() ? nullptr : found;
}

} // namespace

void check(cl_int code, std::string_view action)
{
    if (code == CL_SUCCESS)
        return;
    const std::string_view advice = find(code) ? find(code)->advice : "";
    refuse("The driver could not {} ({}).{}{}", action, openClErrorName(code), advice.empty() ? "" : " ", advice);
}

} // namespace kiln::cl

#include "core/opencl/property_table.h"

#include <array>

#define KILN_NAME(value)                                                                                               \
    NamedValue                                                                                                         \
    {                                                                                                                  \
        value, #value                                                                                                  \
    }
#define KILN_ROW(query, ...)                                                                                           \
    PropertyRow                                                                                                        \
    {                                                                                                                  \
        query, #query, __VA_ARGS__                                                                                     \
    }

namespace kiln::cl {
namespace {

using enum Format;

constexpr std::array deviceTypes{
    KILN_NAME(CL_DEVICE_TYPE_DEFAULT),     KILN_NAME(CL_DEVICE_TYPE_CPU),    KILN_NAME(CL_DEVICE_TYPE_GPU),
    KILN_NAME(CL_DEVICE_TYPE_ACCELERATOR), KILN_NAME(CL_DEVICE_TYPE_CUSTOM),
};
constexpr std::array floatAbilities{
    KILN_NAME(CL_FP_DENORM),           KILN_NAME(CL_FP_INF_NAN),
    KILN_NAME(CL_FP_ROUND_TO_NEAREST), KILN_NAME(CL_FP_ROUND_TO_ZERO),
    KILN_NAME(CL_FP_ROUND_TO_INF),     KILN_NAME(CL_FP_FMA),
    KILN_NAME(CL_FP_SOFT_FLOAT),       KILN_NAME(CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT),
};
constexpr std::array cacheTypes{
    KILN_NAME(CL_NONE),
    KILN_NAME(CL_READ_ONLY_CACHE),
    KILN_NAME(CL_READ_WRITE_CACHE),
};
constexpr std::array localTypes{
    KILN_NAME(CL_NONE),
    KILN_NAME(CL_LOCAL),
    KILN_NAME(CL_GLOBAL),
};
constexpr std::array queueAbilities{
    KILN_NAME(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE),
    KILN_NAME(CL_QUEUE_PROFILING_ENABLE),
};
constexpr std::array svmAbilities{
    KILN_NAME(CL_DEVICE_SVM_COARSE_GRAIN_BUFFER),
    KILN_NAME(CL_DEVICE_SVM_FINE_GRAIN_BUFFER),
    KILN_NAME(CL_DEVICE_SVM_FINE_GRAIN_SYSTEM),
    KILN_NAME(CL_DEVICE_SVM_ATOMICS),
};

constexpr std::array platform{
    KILN_ROW(CL_PLATFORM_NAME, "Name", Text),
    KILN_ROW(CL_PLATFORM_VENDOR, "Vendor", Text),
    KILN_ROW(CL_PLATFORM_VERSION, "Version", Text),
    KILN_ROW(CL_PLATFORM_PROFILE, "Profile", Text),
    KILN_ROW(CL_PLATFORM_EXTENSIONS, "Extensions", Text),
};

constexpr std::array identity{
    KILN_ROW(CL_DEVICE_NAME, "Name", Text),
    KILN_ROW(CL_DEVICE_VENDOR, "Vendor", Text),
    KILN_ROW(CL_DEVICE_VENDOR_ID, "Vendor id", Count),
    KILN_ROW(CL_DEVICE_TYPE, "Type", Bits, "", deviceTypes),
    KILN_ROW(CL_DEVICE_VERSION, "OpenCL version", Text),
    KILN_ROW(CL_DEVICE_OPENCL_C_VERSION, "OpenCL C version", Text),
    KILN_ROW(CL_DRIVER_VERSION, "Driver version", Text),
    KILN_ROW(CL_DEVICE_PROFILE, "Profile", Text),
    KILN_ROW(CL_DEVICE_AVAILABLE, "Available", Flag),
    KILN_ROW(CL_DEVICE_COMPILER_AVAILABLE, "Compiler", Flag),
    KILN_ROW(CL_DEVICE_EXTENSIONS, "Extensions", Text),
};

constexpr std::array execution{
    KILN_ROW(CL_DEVICE_MAX_COMPUTE_UNITS, "Compute units", Count),
    KILN_ROW(CL_DEVICE_MAX_CLOCK_FREQUENCY, "Clock", Count, "MHz"),
    KILN_ROW(CL_DEVICE_MAX_WORK_GROUP_SIZE, "Largest group", Count),
    KILN_ROW(CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS, "Dimensions", Count),
    KILN_ROW(CL_DEVICE_MAX_WORK_ITEM_SIZES, "Group extents", Counts),
    KILN_ROW(CL_DEVICE_MAX_PARAMETER_SIZE, "Argument space", ByteCount),
    KILN_ROW(CL_DEVICE_QUEUE_PROPERTIES, "Queues", Bits, "", queueAbilities),
    KILN_ROW(CL_DEVICE_PROFILING_TIMER_RESOLUTION, "Timer resolution", Count, "ns"),
};

constexpr std::array execution12{
    KILN_ROW(CL_DEVICE_LINKER_AVAILABLE, "Linker", Flag),
    KILN_ROW(CL_DEVICE_PRINTF_BUFFER_SIZE, "printf buffer", ByteCount),
    KILN_ROW(CL_DEVICE_BUILT_IN_KERNELS, "Built-in kernels", Text),
    KILN_ROW(CL_DEVICE_PARTITION_MAX_SUB_DEVICES, "Sub-devices", Count),
};

constexpr std::array execution21{
    KILN_ROW(CL_DEVICE_IL_VERSION, "Intermediate languages", Text),
    KILN_ROW(CL_DEVICE_MAX_NUM_SUB_GROUPS, "Sub-groups", Count),
};

constexpr std::array nvidia{
    KILN_ROW(CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV, "Compute capability, major", Count),
    KILN_ROW(CL_DEVICE_COMPUTE_CAPABILITY_MINOR_NV, "Compute capability, minor", Count),
    KILN_ROW(CL_DEVICE_WARP_SIZE_NV, "Warp size", Count),
    KILN_ROW(CL_DEVICE_REGISTERS_PER_BLOCK_NV, "Registers a group", Count),
};

constexpr std::array memory{
    KILN_ROW(CL_DEVICE_GLOBAL_MEM_SIZE, "Global memory", ByteCount),
    KILN_ROW(CL_DEVICE_MAX_MEM_ALLOC_SIZE, "Largest buffer", ByteCount),
    KILN_ROW(CL_DEVICE_LOCAL_MEM_SIZE, "Local memory", ByteCount),
    KILN_ROW(CL_DEVICE_LOCAL_MEM_TYPE, "Local memory type", Choice, "", localTypes),
    KILN_ROW(CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE, "Constant buffer", ByteCount),
    KILN_ROW(CL_DEVICE_MAX_CONSTANT_ARGS, "Constant arguments", Count),
    KILN_ROW(CL_DEVICE_GLOBAL_MEM_CACHE_TYPE, "Cache type", Choice, "", cacheTypes),
    KILN_ROW(CL_DEVICE_GLOBAL_MEM_CACHE_SIZE, "Cache", ByteCount),
    KILN_ROW(CL_DEVICE_GLOBAL_MEM_CACHELINE_SIZE, "Cache line", ByteCount),
    KILN_ROW(CL_DEVICE_MEM_BASE_ADDR_ALIGN, "Buffer alignment", Count, "bits"),
    KILN_ROW(CL_DEVICE_ADDRESS_BITS, "Addresses", Count, "bits"),
    KILN_ROW(CL_DEVICE_ENDIAN_LITTLE, "Little-endian", Flag),
    KILN_ROW(CL_DEVICE_HOST_UNIFIED_MEMORY, "Shared with host", Flag),
    KILN_ROW(CL_DEVICE_ERROR_CORRECTION_SUPPORT, "Error correction", Flag),
};

constexpr std::array memory20{
    KILN_ROW(CL_DEVICE_SVM_CAPABILITIES, "Shared virtual memory", Bits, "", svmAbilities),
};

constexpr std::array arithmetic{
    KILN_ROW(CL_DEVICE_PREFERRED_VECTOR_WIDTH_CHAR, "Preferred char lanes", Count),
    KILN_ROW(CL_DEVICE_PREFERRED_VECTOR_WIDTH_SHORT, "Preferred short lanes", Count),
    KILN_ROW(CL_DEVICE_PREFERRED_VECTOR_WIDTH_INT, "Preferred int lanes", Count),
    KILN_ROW(CL_DEVICE_PREFERRED_VECTOR_WIDTH_LONG, "Preferred long lanes", Count),
    KILN_ROW(CL_DEVICE_PREFERRED_VECTOR_WIDTH_HALF, "Preferred half lanes", Count),
    KILN_ROW(CL_DEVICE_PREFERRED_VECTOR_WIDTH_FLOAT, "Preferred float lanes", Count),
    KILN_ROW(CL_DEVICE_PREFERRED_VECTOR_WIDTH_DOUBLE, "Preferred double lanes", Count),
    KILN_ROW(CL_DEVICE_SINGLE_FP_CONFIG, "float", Bits, "", floatAbilities),
};

constexpr std::array fp64{
    KILN_ROW(CL_DEVICE_DOUBLE_FP_CONFIG, "double", Bits, "", floatAbilities),
};

constexpr std::array fp16{
    KILN_ROW(CL_DEVICE_HALF_FP_CONFIG, "half", Bits, "", floatAbilities),
};

constexpr std::array images{
    KILN_ROW(CL_DEVICE_IMAGE_SUPPORT, "Supported", Flag),
    KILN_ROW(CL_DEVICE_IMAGE2D_MAX_WIDTH, "2D width", Count, "pixels"),
    KILN_ROW(CL_DEVICE_IMAGE2D_MAX_HEIGHT, "2D height", Count, "pixels"),
    KILN_ROW(CL_DEVICE_IMAGE3D_MAX_WIDTH, "3D width", Count, "pixels"),
    KILN_ROW(CL_DEVICE_IMAGE3D_MAX_HEIGHT, "3D height", Count, "pixels"),
    KILN_ROW(CL_DEVICE_IMAGE3D_MAX_DEPTH, "3D depth", Count, "pixels"),
    KILN_ROW(CL_DEVICE_MAX_READ_IMAGE_ARGS, "Read arguments", Count),
    KILN_ROW(CL_DEVICE_MAX_WRITE_IMAGE_ARGS, "Write arguments", Count),
    KILN_ROW(CL_DEVICE_MAX_SAMPLERS, "Samplers", Count),
};

constexpr std::array deviceGroups{
    PropertyGroup{"Execution", execution},
    PropertyGroup{"Execution", execution12, 120},
    PropertyGroup{"Execution", execution21, 210},
    PropertyGroup{"Execution", nvidia, 100, "cl_nv_device_attribute_query"},
    PropertyGroup{"Memory", memory},
    PropertyGroup{"Memory", memory20, 200},
    PropertyGroup{"Identity", identity},
    PropertyGroup{"Arithmetic", arithmetic},
    PropertyGroup{"Arithmetic", fp64, 100, "cl_khr_fp64"},
    PropertyGroup{"Arithmetic", fp16, 100, "cl_khr_fp16"},
    PropertyGroup{"Images", images},
};

} // namespace

std::span<const PropertyGroup> devicePropertyTable()
{
    return deviceGroups;
}

PropertyGroup platformPropertyTable()
{
    return {"Platform properties", platform};
}

} // namespace kiln::cl

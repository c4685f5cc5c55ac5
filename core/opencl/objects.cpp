#include "core/opencl/objects.h"

#include "core/opencl/names.h"

namespace kiln::cl {
namespace {

using namespace formats;

constexpr std::array buildStates{KILN_NAME(CL_BUILD_SUCCESS), NamedValue{0xffffffff, "CL_BUILD_NONE"},
                                 NamedValue{0xfffffffe, "CL_BUILD_ERROR"},
                                 NamedValue{0xfffffffd, "CL_BUILD_IN_PROGRESS"}};
constexpr std::array binaryTypes{
    KILN_NAME(CL_PROGRAM_BINARY_TYPE_NONE), KILN_NAME(CL_PROGRAM_BINARY_TYPE_COMPILED_OBJECT),
    KILN_NAME(CL_PROGRAM_BINARY_TYPE_LIBRARY), KILN_NAME(CL_PROGRAM_BINARY_TYPE_EXECUTABLE)};
constexpr std::array spaces{KILN_NAME(CL_KERNEL_ARG_ADDRESS_GLOBAL), KILN_NAME(CL_KERNEL_ARG_ADDRESS_LOCAL),
                            KILN_NAME(CL_KERNEL_ARG_ADDRESS_CONSTANT), KILN_NAME(CL_KERNEL_ARG_ADDRESS_PRIVATE)};
constexpr std::array accesses{KILN_NAME(CL_KERNEL_ARG_ACCESS_READ_ONLY), KILN_NAME(CL_KERNEL_ARG_ACCESS_WRITE_ONLY),
                              KILN_NAME(CL_KERNEL_ARG_ACCESS_READ_WRITE), KILN_NAME(CL_KERNEL_ARG_ACCESS_NONE)};
constexpr std::array qualifiers{KILN_NAME(CL_KERNEL_ARG_TYPE_CONST), KILN_NAME(CL_KERNEL_ARG_TYPE_RESTRICT),
                                KILN_NAME(CL_KERNEL_ARG_TYPE_VOLATILE), KILN_NAME(CL_KERNEL_ARG_TYPE_PIPE)};
constexpr std::array memoryTypes{KILN_NAME(CL_MEM_OBJECT_BUFFER),         KILN_NAME(CL_MEM_OBJECT_IMAGE1D),
                                 KILN_NAME(CL_MEM_OBJECT_IMAGE1D_BUFFER), KILN_NAME(CL_MEM_OBJECT_IMAGE1D_ARRAY),
                                 KILN_NAME(CL_MEM_OBJECT_IMAGE2D),        KILN_NAME(CL_MEM_OBJECT_IMAGE2D_ARRAY),
                                 KILN_NAME(CL_MEM_OBJECT_IMAGE3D),        KILN_NAME(CL_MEM_OBJECT_PIPE)};
constexpr std::array memoryFlags{
    KILN_NAME(CL_MEM_READ_WRITE),      KILN_NAME(CL_MEM_WRITE_ONLY),     KILN_NAME(CL_MEM_READ_ONLY),
    KILN_NAME(CL_MEM_USE_HOST_PTR),    KILN_NAME(CL_MEM_ALLOC_HOST_PTR), KILN_NAME(CL_MEM_COPY_HOST_PTR),
    KILN_NAME(CL_MEM_HOST_WRITE_ONLY), KILN_NAME(CL_MEM_HOST_READ_ONLY), KILN_NAME(CL_MEM_HOST_NO_ACCESS)};
constexpr std::array pixelFormats{KILN_NAME(CL_R),
                                  KILN_NAME(CL_A),
                                  KILN_NAME(CL_RG),
                                  KILN_NAME(CL_RA),
                                  KILN_NAME(CL_RGB),
                                  KILN_NAME(CL_RGBA),
                                  KILN_NAME(CL_BGRA),
                                  KILN_NAME(CL_ARGB),
                                  KILN_NAME(CL_INTENSITY),
                                  KILN_NAME(CL_LUMINANCE),
                                  KILN_NAME(CL_Rx),
                                  KILN_NAME(CL_RGx),
                                  KILN_NAME(CL_RGBx),
                                  KILN_NAME(CL_DEPTH),
                                  KILN_NAME(CL_sRGB),
                                  KILN_NAME(CL_sRGBx),
                                  KILN_NAME(CL_sRGBA),
                                  KILN_NAME(CL_sBGRA),
                                  KILN_NAME(CL_ABGR),
                                  KILN_NAME(CL_SNORM_INT8),
                                  KILN_NAME(CL_SNORM_INT16),
                                  KILN_NAME(CL_UNORM_INT8),
                                  KILN_NAME(CL_UNORM_INT16),
                                  KILN_NAME(CL_UNORM_SHORT_565),
                                  KILN_NAME(CL_UNORM_SHORT_555),
                                  KILN_NAME(CL_UNORM_INT_101010),
                                  KILN_NAME(CL_SIGNED_INT8),
                                  KILN_NAME(CL_SIGNED_INT16),
                                  KILN_NAME(CL_SIGNED_INT32),
                                  KILN_NAME(CL_UNSIGNED_INT8),
                                  KILN_NAME(CL_UNSIGNED_INT16),
                                  KILN_NAME(CL_UNSIGNED_INT32),
                                  KILN_NAME(CL_HALF_FLOAT),
                                  KILN_NAME(CL_FLOAT)};
constexpr std::array addressings{KILN_NAME(CL_ADDRESS_NONE), KILN_NAME(CL_ADDRESS_CLAMP_TO_EDGE),
                                 KILN_NAME(CL_ADDRESS_CLAMP), KILN_NAME(CL_ADDRESS_REPEAT),
                                 KILN_NAME(CL_ADDRESS_MIRRORED_REPEAT)};
constexpr std::array filters{KILN_NAME(CL_FILTER_NEAREST), KILN_NAME(CL_FILTER_LINEAR)};
constexpr std::array states{KILN_NAME(CL_COMPLETE), KILN_NAME(CL_RUNNING), KILN_NAME(CL_SUBMITTED),
                            KILN_NAME(CL_QUEUED)};
constexpr std::array commands{KILN_NAME(CL_COMMAND_NDRANGE_KERNEL),
                              KILN_NAME(CL_COMMAND_READ_BUFFER),
                              KILN_NAME(CL_COMMAND_WRITE_BUFFER),
                              KILN_NAME(CL_COMMAND_COPY_BUFFER),
                              KILN_NAME(CL_COMMAND_FILL_BUFFER),
                              KILN_NAME(CL_COMMAND_READ_IMAGE),
                              KILN_NAME(CL_COMMAND_WRITE_IMAGE),
                              KILN_NAME(CL_COMMAND_COPY_IMAGE),
                              KILN_NAME(CL_COMMAND_COPY_IMAGE_TO_BUFFER),
                              KILN_NAME(CL_COMMAND_COPY_BUFFER_TO_IMAGE),
                              KILN_NAME(CL_COMMAND_MARKER),
                              KILN_NAME(CL_COMMAND_BARRIER),
                              KILN_NAME(CL_COMMAND_USER),
                              KILN_NAME(CL_COMMAND_SVM_MEMCPY),
                              KILN_NAME(CL_COMMAND_SVM_MEMFILL)};

constexpr std::array contextRows{
    KILN_ROW(CL_CONTEXT_NUM_DEVICES, "Devices", count, "Kiln makes a context for each device."),
    KILN_ROW(CL_CONTEXT_DEVICES, "Device", hex, "That device's handle."),
    KILN_ROW(CL_CONTEXT_PROPERTIES, "Properties", sizes, "What it was made with."),
    KILN_ROW(CL_CONTEXT_REFERENCE_COUNT, "References", count, "Those who hold it, the driver included."),
};

constexpr std::array queueRows{
    KILN_ROW(CL_QUEUE_PROPERTIES, "Properties", bits(names::queues), "Its order, and whether it times commands."),
    KILN_ROW(CL_QUEUE_PROPERTIES_ARRAY, "Property list", sizes, "Empty, as it was made with OpenCL 1.2's call.", v30),
    KILN_ROW(CL_QUEUE_DEVICE, "Device", hex, "The handle of the device that it feeds."),
    KILN_ROW(CL_QUEUE_DEVICE_DEFAULT, "Default device queue", hex, "Where kernels' own launches go.", v21),
    KILN_ROW(CL_QUEUE_CONTEXT, "Context", hex, "The handle of the context that it belongs to."),
    KILN_ROW(CL_QUEUE_REFERENCE_COUNT, "References", count, "Those who hold it, the driver included."),
};

constexpr std::array programRows{
    KILN_ROW(CL_PROGRAM_NUM_KERNELS, "Kernels", count, "Those that it defines.", v12),
    KILN_ROW(CL_PROGRAM_KERNEL_NAMES, "Kernel names", words, "As the driver has them.", v12),
    KILN_ROW(CL_PROGRAM_SOURCE, "Source", text, "What the driver was given; it includes your files."),
    KILN_ROW(CL_PROGRAM_IL, "Intermediate language", text, "How its SPIR-V module begins, if it has one.", v21),
    KILN_ROW(CL_PROGRAM_BINARY_SIZES, "Binary", bytes, "The size of what the compiler made."),
    KILN_ROW(CL_PROGRAM_SCOPE_GLOBAL_CTORS_PRESENT, "Global constructors", flag,
             "Whether code runs before its first kernel.", v22),
    KILN_ROW(CL_PROGRAM_SCOPE_GLOBAL_DTORS_PRESENT, "Global destructors", flag,
             "Whether code runs when it is released.", v22),
    KILN_ROW(CL_PROGRAM_NUM_DEVICES, "Devices", count, "Those that it is for."),
    KILN_ROW(CL_PROGRAM_DEVICES, "Device", hex, "That device's handle."),
    KILN_ROW(CL_PROGRAM_CONTEXT, "Context", hex, "The handle of the context that it belongs to."),
    KILN_ROW(CL_PROGRAM_REFERENCE_COUNT, "References", count, "Those who hold it, the driver included."),
};

constexpr std::array buildRows{
    KILN_ROW(CL_PROGRAM_BUILD_STATUS, "Status", choice(buildStates), "How its last build ended."),
    KILN_ROW(CL_PROGRAM_BUILD_OPTIONS, "Options", text, "Yours, and those that Kiln adds."),
    KILN_ROW(CL_PROGRAM_BUILD_LOG, "Log", text, "The compiler's own words."),
    KILN_ROW(CL_PROGRAM_BINARY_TYPE, "Binary type", choice(binaryTypes), "Only an executable can launch.", v12),
    KILN_ROW(CL_PROGRAM_BUILD_GLOBAL_VARIABLE_TOTAL_SIZE, "Global variables", bytes, "Of all at program scope.", v20),
};

constexpr std::array kernelRows{
    KILN_ROW(CL_KERNEL_FUNCTION_NAME, "Name", text, "As the driver has it."),
    KILN_ROW(CL_KERNEL_NUM_ARGS, "Arguments", count, "Its parameters."),
    KILN_ROW(CL_KERNEL_ATTRIBUTES, "Attributes", text, "Those of its declaration.", v12),
    KILN_ROW(CL_KERNEL_PROGRAM, "Program", hex, "The handle of the program that defines it."),
    KILN_ROW(CL_KERNEL_CONTEXT, "Context", hex, "The handle of the context that it belongs to."),
    KILN_ROW(CL_KERNEL_REFERENCE_COUNT, "References", count, "Those who hold it, the driver included."),
};

constexpr std::array groupRows{
    KILN_ROW(CL_KERNEL_WORK_GROUP_SIZE, "Largest group", count, "For this kernel on this device."),
    KILN_ROW(CL_KERNEL_COMPILE_WORK_GROUP_SIZE, "Required group", extent,
             "From reqd_work_group_size; zeros without it."),
    KILN_ROW(CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE, "Preferred multiple", count,
             "Other local sizes leave lanes idle."),
    KILN_ROW(CL_KERNEL_LOCAL_MEM_SIZE, "Local memory", bytes,
             "For a group, with the __local arguments that were last set."),
    KILN_ROW(CL_KERNEL_PRIVATE_MEM_SIZE, "Private memory", bytes, "For a work-item."),
};

constexpr std::array subGroupRows{
    KILN_ROW(CL_KERNEL_MAX_NUM_SUB_GROUPS, "Most sub-groups", count, "In a work-group of this kernel."),
    KILN_ROW(CL_KERNEL_COMPILE_NUM_SUB_GROUPS, "Required sub-groups", count, "0 unless its source asks for a number."),
};

constexpr std::array argumentRows{
    KILN_ROW(CL_KERNEL_ARG_NAME, "Name", text, "The parameter's."),
    KILN_ROW(CL_KERNEL_ARG_TYPE_NAME, "Type", text, "As the source spells it."),
    KILN_ROW(CL_KERNEL_ARG_ADDRESS_QUALIFIER, "Address space", choice(spaces), "Where a pointer points."),
    KILN_ROW(CL_KERNEL_ARG_TYPE_QUALIFIER, "Qualifiers", bits(qualifiers), "Of what it points to."),
    KILN_ROW(CL_KERNEL_ARG_ACCESS_QUALIFIER, "Access", choice(accesses), "For an image."),
};

constexpr std::array memoryRows{
    KILN_ROW(CL_MEM_TYPE, "Type", choice(memoryTypes), "A buffer, or a kind of image."),
    KILN_ROW(CL_MEM_SIZE, "Size", bytes, "As it was allocated."),
    KILN_ROW(CL_MEM_FLAGS, "Flags", bits(memoryFlags), "What kernels and the host may do with it."),
    KILN_ROW(CL_MEM_ASSOCIATED_MEMOBJECT, "Parent", hex, "The handle of the buffer that it lies in."),
    KILN_ROW(CL_MEM_OFFSET, "Offset", bytes, "From its parent's start."),
    KILN_ROW(CL_MEM_HOST_PTR, "Host pointer", hex, "0 unless it uses the host's memory."),
    KILN_ROW(CL_MEM_USES_SVM_POINTER, "Uses SVM", flag, "Whether that memory is shared virtual memory.", v20),
    KILN_ROW(CL_MEM_MAP_COUNT, "Mappings", count, "Those that are open."),
    KILN_ROW(CL_MEM_PROPERTIES, "Property list", sizes, "What it was made with.", v30),
    KILN_ROW(CL_MEM_CONTEXT, "Context", hex, "The handle of the context that it belongs to."),
    KILN_ROW(CL_MEM_REFERENCE_COUNT, "References", count, "Those who hold it, the driver included."),
};

constexpr std::array imageRows{
    KILN_ROW(CL_IMAGE_FORMAT, "Format", choices(pixelFormats), "Its channels' order and type."),
    KILN_ROW(CL_IMAGE_ELEMENT_SIZE, "Pixel", bytes, "The size of one."),
    KILN_ROW(CL_IMAGE_WIDTH, "Width", in("pixels"), "Its columns."),
    KILN_ROW(CL_IMAGE_HEIGHT, "Height", in("pixels"), "0 for a 1D image."),
    KILN_ROW(CL_IMAGE_DEPTH, "Depth", in("pixels"), "0 for all but a 3D image."),
    KILN_ROW(CL_IMAGE_ARRAY_SIZE, "Array length", in("images"), "0 for all but an array.", v12),
    KILN_ROW(CL_IMAGE_ROW_PITCH, "Row pitch", bytes, "From one row to the next."),
    KILN_ROW(CL_IMAGE_SLICE_PITCH, "Slice pitch", bytes, "From one slice or image to the next."),
    KILN_ROW(CL_IMAGE_BUFFER, "Buffer", hex, "The handle of the buffer that it lies in.", v12),
    KILN_ROW(CL_IMAGE_NUM_MIP_LEVELS, "Mipmap levels", count, "0 without mipmaps.", v12),
    KILN_ROW(CL_IMAGE_NUM_SAMPLES, "Samples", count, "0 without multisampling.", v12),
};

constexpr std::array samplerRows{
    KILN_ROW(CL_SAMPLER_NORMALIZED_COORDS, "Normalized", flag, "Whether coordinates run from 0 to 1."),
    KILN_ROW(CL_SAMPLER_ADDRESSING_MODE, "Addressing", choice(addressings), "What lies beyond the edge."),
    KILN_ROW(CL_SAMPLER_FILTER_MODE, "Filter", choice(filters), "What lies between pixels."),
    KILN_ROW(CL_SAMPLER_PROPERTIES, "Property list", sizes, "Empty, as it was made with OpenCL 1.2's call.", v30),
    KILN_ROW(CL_SAMPLER_CONTEXT, "Context", hex, "The handle of the context that it belongs to."),
    KILN_ROW(CL_SAMPLER_REFERENCE_COUNT, "References", count, "Those who hold it, the driver included."),
};

constexpr std::array eventRows{
    KILN_ROW(CL_EVENT_COMMAND_TYPE, "Command", choice(commands), "What was queued."),
    KILN_ROW(CL_EVENT_COMMAND_EXECUTION_STATUS, "Status", choice(states), "How far it has come."),
    KILN_ROW(CL_EVENT_COMMAND_QUEUE, "Queue", hex, "The handle of its queue."),
    KILN_ROW(CL_EVENT_CONTEXT, "Context", hex, "The handle of the context that it belongs to."),
    KILN_ROW(CL_EVENT_REFERENCE_COUNT, "References", count, "Those who hold it, the driver included."),
};

constexpr std::array profilingRows{
    KILN_ROW(CL_PROFILING_COMMAND_QUEUED, "Queued", in("ns"), "When the host queued it, on the device's clock."),
    KILN_ROW(CL_PROFILING_COMMAND_SUBMIT, "Submitted", in("ns"), "When the driver passed it to the device."),
    KILN_ROW(CL_PROFILING_COMMAND_START, "Started", in("ns"), "When it began to run."),
    KILN_ROW(CL_PROFILING_COMMAND_END, "Ended", in("ns"), "When it had run."),
    KILN_ROW(CL_PROFILING_COMMAND_COMPLETE, "Complete", in("ns"), "When the launches that it made had run too.", v20),
};

class Answers
{
public:
    Answers(const void* handle, const Device& device)
        : m_capabilities{device.version()}
    {
        const auto address = reinterpret_cast<std::uintptr_t>(handle);
        list.push_back(
            {"handle", "Object", "Handle", address, fmt::format("{:#x}", address), "What other objects know it by."});
    }

    template<typename Function, typename... Arguments>
    Answers& ask(std::string_view title, std::span<const PropertyRow> rows, Function function, Arguments... arguments)
    {
        const auto query = [&](cl_uint name) {
            constexpr std::size_t longest = 1 << 16; // of a source or a log
            Bytes answer = info<Bytes>(function, arguments..., name);
            answer.resize(std::min(answer.size(), longest));
            return answer;
        };
        std::vector<Property> more; // apart, since each argument has rows of the same names
        readProperties({title, rows}, m_capabilities, query, more);
        std::ranges::move(more, std::back_inserter(list));
        return *this;
    }

    std::vector<Property> list;

private:
    Capabilities m_capabilities;
};

} // namespace

std::vector<Property> propertiesOf(cl_context context, const Device& device)
{
    return Answers(context, device).ask("Object", contextRows, clGetContextInfo, context).list;
}

std::vector<Property> propertiesOf(cl_command_queue queue, const Device& device)
{
    return Answers(queue, device).ask("Object", queueRows, clGetCommandQueueInfo, queue).list;
}

std::vector<Property> propertiesOf(cl_program program, const Device& device)
{
    return Answers(program, device)
        .ask("Object", programRows, clGetProgramInfo, program)
        .ask("Build", buildRows, clGetProgramBuildInfo, program, device.id())
        .list;
}

std::vector<Property> propertiesOf(cl_kernel kernel, const Device& device)
{
    Answers answers(kernel, device);
    answers.ask("Object", kernelRows, clGetKernelInfo, kernel)
        .ask("Work-groups", groupRows, clGetKernelWorkGroupInfo, kernel, device.id());
    if (device.version() >= 210 && device.info<cl_uint>(CL_DEVICE_MAX_NUM_SUB_GROUPS) > 0) {
        const auto withoutInput = [&](cl_uint name, std::size_t size, void* to, std::size_t* needed) {
            return clGetKernelSubGroupInfo(kernel, device.id(), name, 0, nullptr, size, to, needed);
        };
        answers.ask("Work-groups", subGroupRows, withoutInput);
    }
    for (cl_uint i = 0; i < info<cl_uint>(clGetKernelInfo, kernel, CL_KERNEL_NUM_ARGS); ++i)
        answers.ask(fmt::format("Argument {}", i), argumentRows, clGetKernelArgInfo, kernel, i);
    return answers.list;
}

std::vector<Property> propertiesOf(cl_mem memory, const Device& device)
{
    Answers answers(memory, device);
    answers.ask("Object", memoryRows, clGetMemObjectInfo, memory);
    if (info<cl_mem_object_type>(clGetMemObjectInfo, memory, CL_MEM_TYPE) != CL_MEM_OBJECT_BUFFER)
        answers.ask("Image", imageRows, clGetImageInfo, memory);
    return answers.list;
}

std::vector<Property> propertiesOf(cl_sampler sampler, const Device& device)
{
    return Answers(sampler, device).ask("Object", samplerRows, clGetSamplerInfo, sampler).list;
}

std::vector<Property> propertiesOf(cl_event event, const Device& device)
{
    return Answers(event, device)
        .ask("Object", eventRows, clGetEventInfo, event)
        .ask("Times", profilingRows, clGetEventProfilingInfo, event)
        .list;
}

} // namespace kiln::cl

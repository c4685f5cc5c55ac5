#include "core/opencl/program.h"

#include "core/model/text.h"
#include "core/opencl/quirks.h"

namespace kiln::cl {
namespace {

AddressSpace spaceOf(cl_kernel_arg_address_qualifier qualifier)
{
    switch (qualifier) {
    case CL_KERNEL_ARG_ADDRESS_GLOBAL: return AddressSpace::Global;
    case CL_KERNEL_ARG_ADDRESS_LOCAL: return AddressSpace::Local;
    case CL_KERNEL_ARG_ADDRESS_CONSTANT: return AddressSpace::Constant;
    default: return AddressSpace::Private;
    }
}

} // namespace

KernelInfo Kernel::describe(const Device& device) const
{
    const auto group = [&]<typename T>(cl_kernel_work_group_info name, T) {
        return info<T>(clGetKernelWorkGroupInfo, get(), device.id(), name);
    };
    KernelInfo kernel{quirks::sourceName(info<std::string>(clGetKernelInfo, get(), CL_KERNEL_FUNCTION_NAME))};
    kernel.parameters.resize(info<cl_uint>(clGetKernelInfo, get(), CL_KERNEL_NUM_ARGS));
    for (cl_uint i = 0; i < kernel.parameters.size(); ++i)
        attempt([&] { kernel.parameters[i] = parameter(i); }); // argument info is optional
    if (const auto required = group(CL_KERNEL_COMPILE_WORK_GROUP_SIZE, std::array<std::size_t, 3>{}); required[0] != 0)
        kernel.requiredGroup.assign(required.begin(), required.end());
    KernelResources resources{group(CL_KERNEL_WORK_GROUP_SIZE, std::size_t{}),
                              group(CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE, std::size_t{}),
                              group(CL_KERNEL_LOCAL_MEM_SIZE, cl_ulong{}),
                              group(CL_KERNEL_PRIVATE_MEM_SIZE, cl_ulong{})};
    resources.omitsLocalVariables =
        quirks::omitsLocalVariables(device.platformName(), resources.localBytes, resources.privateBytes);
    kernel.resources = resources;
    return kernel;
}

Parameter Kernel::parameter(cl_uint index) const
{
    const auto ask = [&]<typename T>(cl_kernel_arg_info name, const T&) {
        return info<T>(clGetKernelArgInfo, get(), index, name);
    };
    Parameter parameter{quirks::sourceName(ask(CL_KERNEL_ARG_NAME, std::string())),
                        ask(CL_KERNEL_ARG_TYPE_NAME, std::string())};
    parameter.space = spaceOf(ask(CL_KERNEL_ARG_ADDRESS_QUALIFIER, cl_kernel_arg_address_qualifier{}));
    parameter.readOnly =
        (ask(CL_KERNEL_ARG_TYPE_QUALIFIER, cl_kernel_arg_type_qualifier{}) & CL_KERNEL_ARG_TYPE_CONST) != 0;
    const auto access = ask(CL_KERNEL_ARG_ACCESS_QUALIFIER, cl_kernel_arg_access_qualifier{});
    const bool hasAccess = access != CL_KERNEL_ARG_ACCESS_NONE;
    parameter.readOnly = parameter.readOnly || access == CL_KERNEL_ARG_ACCESS_READ_ONLY;
    parameter.isOnlyRead = parameter.readOnly;
    const std::string element(trimmed(replaced(parameter.spelling, "*", "")));
    parameter.kind = hasAccess                                ? Parameter::Kind::Image
                   : element == "sampler_t"                   ? Parameter::Kind::Sampler
                   : parameter.space == AddressSpace::Private ? Parameter::Kind::Value
                                                              : Parameter::Kind::Pointer;
    parameter.type = builtinType(element).value_or(Type{element});
    return parameter;
}

cl_program Kernel::program() const
{
    return info<cl_program>(clGetKernelInfo, get(), CL_KERNEL_PROGRAM);
}

void Kernel::renew(cl_program program) const
{
    m_handle.reset(create("create the kernel", clCreateKernel, program,
                          info<std::string>(clGetKernelInfo, get(), CL_KERNEL_FUNCTION_NAME).c_str()));
    m_sharedPointers.clear();
    m_needsRenewal = false;
    sendSvm();
}

void Kernel::rebind(const Program& program) const
{
    renew(program.get());
    m_wasLaunched = false;
}

void Kernel::sendSvm() const
{
    if (!m_svm.empty())
        check(clSetKernelExecInfo(get(), CL_KERNEL_EXEC_INFO_SVM_PTRS, m_svm.size() * sizeof(void*), m_svm.data()),
              "take the list of shared virtual memory");
}

void Kernel::declareSvm(const std::vector<void*>& allocations) const
{
    // Drivers refuse an empty list, so the only way to forget freed allocations is to make a new kernel object.
    const bool mustForget = allocations.empty() && !m_svm.empty();
    m_svm = allocations;
    mustForget ? renew(program()) : sendSvm();
}

void Kernel::checkSampler(cl_uint index, const Device& device) const
{
    std::string spelling = "sampler_t";
    attempt([&] { spelling = parameter(index).spelling; }); // argument info is optional
    if (spelling != "sampler_t" && quirks::abortsOnSamplerTypedef(device.platformName()))
        refuse("PoCL cannot take a sampler through a typedef. Declare the parameter as sampler_t, not {}.", spelling);
}

void Kernel::setData(cl_uint index, std::span<const std::byte> bytes) const
{
    check(clSetKernelArg(get(), index, bytes.size(), bytes.data()), "take this argument");
}

void Kernel::setMemory(cl_uint index, const Memory* memory) const
{
    if (memory && memory->pointer()) {
        m_sharedPointers.insert(index);
        return check(clSetKernelArgSVMPointer(get(), index, memory->pointer()), "take this argument");
    }
    m_needsRenewal = m_needsRenewal || m_sharedPointers.contains(index);
    cl_mem handle = memory ? memory->handle() : nullptr;
    setData(index, std::as_bytes(std::span(&handle, 1)));
}

void Kernel::setSampler(cl_uint index, cl_sampler sampler) const
{
    setData(index, std::as_bytes(std::span(&sampler, 1)));
}

void Kernel::setLocal(cl_uint index, std::size_t bytes) const
{
    check(clSetKernelArg(get(), index, bytes, nullptr), "take this argument");
}

Program::Program(const Context& context, cl_program program)
    : m_handle(program)
    , m_device(context.device().id())
{
}

Program Program::fromSource(const Context& context, const std::string& source)
{
    const char* text = source.c_str();
    return {context, create("take the source", clCreateProgramWithSource, context.get(), 1U, &text, nullptr)};
}

Program Program::fromSpirv(const Context& context, std::string_view code)
{
    if (!context.device().takesSpirv()) // on OpenCL 1.2 the call may never return
        refuse("This device does not take SPIR-V.");
    return {context, create("take the SPIR-V module", clCreateProgramWithIL, context.get(), code.data(), code.size())};
}

Program Program::fromBinary(const Context& context, std::string_view code)
{
    cl_device_id device = context.device().id();
    const auto* bytes = reinterpret_cast<const unsigned char*>(code.data());
    const std::size_t size = code.size();
    return {context,
            create("take the binary", clCreateProgramWithBinary, context.get(), 1U, &device, &size, &bytes, nullptr)};
}

Program Program::link(const Context& context, std::span<const Program> objects, const std::string& options)
{
    std::vector<cl_program> handles;
    for (const Program& object : objects)
        handles.push_back(object.m_handle.get());
    cl_device_id device = context.device().id();
    cl_int code = CL_SUCCESS;
    Program program(context,
                    clLinkProgram(context.get(), 1, &device, options.c_str(), static_cast<cl_uint>(handles.size()),
                                  handles.data(), nullptr, nullptr, &code));
    program.finish(code);
    return program;
}

void Program::build(const std::string& options)
{
    finish(clBuildProgram(m_handle.get(), 1, &m_device, options.c_str(), nullptr, nullptr));
}

void Program::compile(const std::string& options)
{
    finish(clCompileProgram(m_handle.get(), 1, &m_device, options.c_str(), 0, nullptr, nullptr, nullptr, nullptr));
}

void Program::finish(cl_int code)
{
    m_code = code;
    if (m_handle) // a failed link may leave no program
        attempt(
            [&] { m_log = info<std::string>(clGetProgramBuildInfo, m_handle.get(), m_device, CL_PROGRAM_BUILD_LOG); });
    const bool logTells =
        (code == CL_BUILD_PROGRAM_FAILURE || code == CL_COMPILE_PROGRAM_FAILURE) && !trimmed(m_log).empty();
    if (code != CL_SUCCESS && code != CL_LINK_PROGRAM_FAILURE && !logTells)
        m_log += "\nerror: " + attempt([&] { check(code, "build the program"); }).message;
}

std::vector<Kernel> Program::kernels() const
{
    std::vector<Kernel> kernels;
    if (info<std::size_t>(clGetProgramInfo, m_handle.get(), CL_PROGRAM_NUM_KERNELS) == 0)
        return kernels;
    // Kernels are created one by one, since only then does every driver report a kernel that it cannot create.
    for (const std::string& name :
         split(info<std::string>(clGetProgramInfo, m_handle.get(), CL_PROGRAM_KERNEL_NAMES), ';'))
        kernels.emplace_back(
            create("create the kernel " + quirks::sourceName(name), clCreateKernel, m_handle.get(), name.c_str()));
    return kernels;
}

bool Program::hasVariables() const
{
    const Device device(m_device);
    std::size_t bytes = 0;
    if (device.version() >= 200)
        clGetProgramBuildInfo(get(), m_device, CL_PROGRAM_BUILD_GLOBAL_VARIABLE_TOTAL_SIZE, sizeof(bytes), &bytes,
                              nullptr);
    return bytes > 0
        && !(quirks::countsConstantsAsVariables(device.platformName()) && quirks::hasNoWritableData(binary()));
}

std::string Program::binary() const
{
    std::string bytes(info<std::size_t>(clGetProgramInfo, m_handle.get(), CL_PROGRAM_BINARY_SIZES), '\0');
    if (bytes.empty())
        refuse("The driver gives no binary for this program.");
    char* start = bytes.data();
    check(clGetProgramInfo(m_handle.get(), CL_PROGRAM_BINARIES, sizeof(start), &start, nullptr), "give the binary");
    return bytes;
}

} // namespace kiln::cl

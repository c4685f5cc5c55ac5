// Keeps each kernel's arguments, puts edited kernels in the place of the application's, and logs launches.

#include "app/recorder/capture.h"
#include "app/recorder/programs.h"
#include "app/recorder/queues.h"
#include "app/recorder/replacements.h"

namespace kiln::recorder {
namespace {

std::shared_ptr<Kernel> addKernel(const Driver& driver, cl_kernel handle, Kernel kernel)
{
    const auto name = ask<std::string>(driver.clGetKernelInfo, handle, CL_KERNEL_FUNCTION_NAME);
    kernel.arguments.resize(ask<cl_uint>(driver.clGetKernelInfo, handle, CL_KERNEL_NUM_ARGS));
    const Locked process;
    kernel.name = &process->nameOf(name);
    return process->kernels[handle] = std::make_shared<Kernel>(std::move(kernel));
}

/// Null for one that the recorder has not seen made.
std::shared_ptr<Kernel> findKernel(cl_kernel handle)
{
    const Locked process;
    const auto known = process->kernels.find(handle);
    return known == process->kernels.end() ? nullptr : known->second;
}

/// Returns the kernel that the application is to get.
cl_kernel adoptKernel(const Driver& driver, cl_kernel own, cl_program program)
{
    const std::shared_ptr<const Kernel> kernel = addKernel(driver, own, {.program = programOf(program)});
    const std::string& name = kernel->name->text;
    const auto edited = settings().replacements.find(name);
    if (edited == settings().replacements.end())
        return own;
    Unit unit = kernel->program ? kernel->program->front() : Unit();
    unit.form = "source";
    unit.code = edited->second;
    cl_kernel handle = makeReplacement(driver, own, kernel->program.get(), name, unit);
    if (!handle)
        return own;
    // The application's kernel stays, since it may be all that keeps the application's program alive.
    addKernel(driver, handle,
              {.program = std::make_shared<Program>(Program{std::move(unit)}), .replacedProgram = program});
    Locked()->note("The edited " + name + " took the place of the application's.");
    return handle;
}

cl_int keepArgument(Call& call, cl_kernel handle, cl_uint position, Argument::Kind kind, const void* value,
                    std::size_t size)
{
    call.kernel = handle;
    call.record.argument = position;
    const Locked process;
    const auto known = process->kernels.find(handle);
    if (call.succeeded() && known != process->kernels.end() && position < known->second->arguments.size()) {
        Argument& argument = known->second->arguments[position];
        argument.kind = kind;
        argument.size = size;
        argument.bytes.assign(static_cast<const char*>(value ? value : ""), value ? size : 0);
    }
    return call.record.error;
}

template<typename DriverCall, typename... Arguments>
cl_int launch(DriverCall& call, const LaunchCall& given, Arguments... arguments)
{
    call.kernel = given.kernel;
    const std::shared_ptr<Kernel> kernel = findKernel(given.kernel);
    if (!kernel || given.dimensions > 3 || !given.global)
        return call(arguments...);
    recording::CommandRecord record{.dimensions = static_cast<std::uint16_t>(given.dimensions)};
    std::copy_n(given.global, given.dimensions, record.global.begin());
    std::copy_n(given.local, given.local ? given.dimensions : 0, record.local.begin());
    std::optional<Capture> capture;
    if (wantsCapture(*kernel->name)) {
        capture.emplace(call.driver, given, *kernel);
        record.isSlowed = 1;
    }
    std::uint32_t number = 0;
    const cl_int error = enqueue(call, record, kernel->name, number, arguments...);
    if (capture && error == CL_SUCCESS)
        capture->finish(number);
    return error;
}

} // namespace

void hookKernels(Patcher& patcher)
{
    KILN_HOOK(100, clCreateKernel, [](auto& call, cl_program program, const char* name, cl_int* error) {
        cl_kernel kernel = call(program, name, error);
        if (!kernel && name)
            call.record.name = Locked()->nameOf(name).number;
        return kernel ? adoptKernel(call.driver, kernel, program) : kernel;
    });
    KILN_HOOK(100, clCreateKernelsInProgram,
              [](auto& call, cl_program program, cl_uint room, cl_kernel* kernels, cl_uint* count) {
                  cl_uint made = 0;
                  count = count ? count : &made;
                  call(program, room, kernels, count);
                  for (cl_uint i = 0; call.succeeded() && kernels && i < std::min(*count, room); ++i)
                      kernels[i] = adoptKernel(call.driver, kernels[i], program);
                  return call.record.error;
              });
    KILN_HOOK(210, clCloneKernel, [](auto& call, cl_kernel original, cl_int* error) {
        cl_kernel kernel = call(original, error);
        if (const std::shared_ptr<Kernel> known = findKernel(original); kernel && known)
            addKernel(call.driver, kernel, *known);
        return kernel;
    });
    KILN_HOOK(100, clGetKernelInfo,
              [](auto& call, cl_kernel handle, auto name, std::size_t room, void* value, std::size_t* size) {
                  const std::shared_ptr<Kernel> kernel =
                      name == CL_KERNEL_PROGRAM && value ? findKernel(handle) : nullptr;
                  if (call.untimed(handle, name, room, value, size) == CL_SUCCESS && kernel && kernel->replacedProgram)
                      *static_cast<cl_program*>(value) = kernel->replacedProgram;
                  return call.record.error;
              });
    KILN_HOOK(100, clSetKernelArg,
              [](auto& call, cl_kernel kernel, cl_uint position, std::size_t size, const void* value) {
                  call.untimed(kernel, position, size, value);
                  return keepArgument(call, kernel, position, value ? Argument::Kind::Bytes : Argument::Kind::Size,
                                      value, size);
              });
    KILN_HOOK(200, clSetKernelArgSVMPointer, [](auto& call, cl_kernel kernel, cl_uint position, const void* pointer) {
        call.untimed(kernel, position, pointer);
        return keepArgument(call, kernel, position, Argument::Kind::SharedPointer, &pointer, sizeof(pointer));
    });
    KILN_HOOK(200, clSetKernelExecInfo, passOn);
    KILN_HOOK(100, clReleaseKernel, passOn);
    KILN_HOOK(100, clEnqueueNDRangeKernel,
              [](auto& call, cl_command_queue queue, cl_kernel kernel, cl_uint dimensions, const std::size_t* offset,
                 const std::size_t* global, const std::size_t* local, cl_uint waitCount, const cl_event* waits,
                 cl_event* event) {
                  return launch(call, {queue, kernel, dimensions, offset, global, local, waitCount, waits}, queue,
                                kernel, dimensions, offset, global, local, waitCount, waits, event);
              });
    KILN_HOOK(100, clEnqueueTask,
              [](auto& call, cl_command_queue queue, cl_kernel kernel, cl_uint waitCount, const cl_event* waits,
                 cl_event* event) {
                  constexpr std::size_t one = 1;
                  return launch(call, {queue, kernel, 1, nullptr, &one, &one, waitCount, waits}, queue, kernel,
                                waitCount, waits, event);
              });
}

} // namespace kiln::recorder

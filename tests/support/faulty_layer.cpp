// An OpenCL layer that gives a real driver the faults, and the strictness, of drivers that the tests cannot install.
//
// KILN_TEST_CLOCK makes its event times false: "slow", "fast", "instant" or "missing". Whatever that says, the layer
// refuses the uses of shared virtual memory that the specification leaves undefined.
#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl_layer.h>

#include <algorithm>
#include <cstdlib>
#include <map>
#include <set>
#include <string_view>

namespace {

cl_icd_dispatch driver, layer;
std::map<char*, std::size_t> allocations;
std::map<cl_kernel, std::set<void*>> declared;

cl_int eventTimes(cl_event event, cl_profiling_info name, std::size_t size, void* value, std::size_t* needed)
{
    const char* setting = std::getenv("KILN_TEST_CLOCK");
    const std::string_view fault = setting ? setting : "";
    if (fault == "missing")
        return CL_PROFILING_INFO_NOT_AVAILABLE;
    if (fault == "instant" && name == CL_PROFILING_COMMAND_END)
        name = CL_PROFILING_COMMAND_START;
    const cl_int code = driver.clGetEventProfilingInfo(event, name, size, value, needed);
    if (auto* stamp = static_cast<cl_ulong*>(value))
        *stamp = fault == "slow" ? *stamp / 40 : fault == "fast" ? *stamp * 40 : *stamp;
    return code;
}

void* allocateSvm(cl_context context, cl_svm_mem_flags flags, std::size_t size, cl_uint alignment)
{
    void* start = driver.clSVMAlloc(context, flags, size, alignment);
    allocations[static_cast<char*>(start)] = size;
    return start;
}

void freeSvm(cl_context context, void* start)
{
    allocations.erase(static_cast<char*>(start));
    driver.clSVMFree(context, start);
}

cl_mem createBuffer(cl_context context, cl_mem_flags flags, std::size_t size, void* host, cl_int* code)
{
    const auto isInside = [&](const auto& one) { return host > one.first && host < one.first + one.second; };
    if (std::ranges::none_of(allocations, isInside))
        return driver.clCreateBuffer(context, flags, size, host, code);
    *code = CL_INVALID_HOST_PTR;
    return nullptr;
}

cl_int declare(cl_kernel kernel, cl_kernel_exec_info name, std::size_t size, const void* value)
{
    const auto* pointers = static_cast<void* const*>(value);
    declared[kernel] = {pointers, pointers + size / sizeof(void*)};
    return driver.clSetKernelExecInfo(kernel, name, size, value);
}

cl_int launch(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions, const std::size_t* offset,
              const std::size_t* global, const std::size_t* local, cl_uint count, const cl_event* after,
              cl_event* event)
{
    if (!std::ranges::all_of(allocations, [&](const auto& one) { return declared[kernel].contains(one.first); }))
        return CL_INVALID_OPERATION;
    return driver.clEnqueueNDRangeKernel(queue, kernel, dimensions, offset, global, local, count, after, event);
}

} // namespace

// NOLINTBEGIN(readability-identifier-naming, readability-inconsistent-declaration-parameter-name): the loader's names
[[gnu::visibility("default")]] cl_int clGetLayerInfo(cl_layer_info name, std::size_t, void* value, std::size_t* needed)
{
    if (name != CL_LAYER_API_VERSION)
        return CL_INVALID_VALUE;
    if (value)
        *static_cast<cl_layer_api_version*>(value) = CL_LAYER_API_VERSION_100;
    if (needed)
        *needed = sizeof(cl_layer_api_version);
    return CL_SUCCESS;
}

[[gnu::visibility("default")]] cl_int clInitLayer(cl_uint count, const cl_icd_dispatch* next, cl_uint* ownCount,
                                                  const cl_icd_dispatch** own)
{
    *ownCount = std::min<cl_uint>(count, sizeof(layer) / sizeof(void*));
    std::copy_n(reinterpret_cast<const char*>(next), *ownCount * sizeof(void*), reinterpret_cast<char*>(&driver));
    layer = driver;
    layer.clGetEventProfilingInfo = eventTimes;
    layer.clSVMAlloc = allocateSvm;
    layer.clSVMFree = freeSvm;
    layer.clCreateBuffer = createBuffer;
    layer.clSetKernelExecInfo = declare;
    layer.clEnqueueNDRangeKernel = launch;
    *own = &layer;
    return CL_SUCCESS;
}
// NOLINTEND(readability-identifier-naming, readability-inconsistent-declaration-parameter-name)

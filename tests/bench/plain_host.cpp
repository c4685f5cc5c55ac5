#include "tests/bench/plain_host.h"

#include <array>
#include <cstdio>
#include <cstdlib>
#include <source_location>

namespace kiln::bench {
namespace {

void check(cl_int code, std::source_location where = std::source_location::current())
{
    if (code == CL_SUCCESS)
        return;
    std::fprintf(stderr, "The plain host failed with %d at line %u.\n", code, where.line());
    std::exit(2);
}

cl_device_id findDevice(const std::string& wanted)
{
    std::array<cl_platform_id, 16> platforms{};
    clGetPlatformIDs(platforms.size(), platforms.data(), nullptr);
    for (cl_platform_id platform : platforms) {
        std::array<cl_device_id, 16> devices{};
        if (platform)
            clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, devices.size(), devices.data(), nullptr);
        for (cl_device_id device : devices) {
            std::array<char, 256> name{};
            if (device && clGetDeviceInfo(device, CL_DEVICE_NAME, name.size(), name.data(), nullptr) == CL_SUCCESS
                && std::string(name.data()).find(wanted) != std::string::npos)
                return device;
        }
    }
    std::fprintf(stderr, "The ICD loader does not show %s. Name its driver in OCL_ICD_VENDORS.\n", wanted.c_str());
    std::exit(2);
}

} // namespace

PlainHost::PlainHost(const std::string& deviceName)
    : m_device(findDevice(deviceName))
{
    cl_int code = CL_SUCCESS;
    m_context = clCreateContext(nullptr, 1, &m_device, nullptr, nullptr, &code);
    check(code);
    m_queue = clCreateCommandQueue(m_context, m_device, CL_QUEUE_PROFILING_ENABLE, &code);
    check(code);
}

PlainHost::~PlainHost()
{
    for (const auto& buffer : m_buffers)
        clReleaseMemObject(buffer.first);
    if (m_kernel)
        clReleaseKernel(m_kernel);
    clReleaseCommandQueue(m_queue);
    clReleaseContext(m_context);
}

void PlainHost::build(const std::string& source)
{
    cl_int code = CL_SUCCESS;
    const char* text = source.c_str();
    cl_program program = clCreateProgramWithSource(m_context, 1, &text, nullptr, &code);
    check(code);
    check(clBuildProgram(program, 1, &m_device, "", nullptr, nullptr));
    if (m_kernel)
        clReleaseKernel(m_kernel);
    check(clCreateKernelsInProgram(program, 1, &m_kernel, nullptr));
    clReleaseProgram(program);
}

void PlainHost::addBuffer(std::size_t floats)
{
    cl_int code = CL_SUCCESS;
    const std::size_t bytes = floats * sizeof(float);
    m_buffers.emplace_back(clCreateBuffer(m_context, CL_MEM_READ_WRITE, bytes, nullptr, &code), bytes);
    check(code);
}

void PlainHost::fill(std::size_t buffer, float value)
{
    const auto [memory, bytes] = m_buffers.at(buffer);
    check(clEnqueueFillBuffer(m_queue, memory, &value, sizeof(value), 0, bytes, 0, nullptr, nullptr));
    check(clFinish(m_queue));
}

double PlainHost::launch(std::size_t global, std::size_t local)
{
    for (cl_uint i = 0; i < m_buffers.size(); ++i)
        check(clSetKernelArg(m_kernel, i, sizeof(cl_mem), &m_buffers[i].first));
    cl_event event = nullptr;
    check(clEnqueueNDRangeKernel(m_queue, m_kernel, 1, nullptr, &global, &local, 0, nullptr, &event));
    check(clWaitForEvents(1, &event));
    cl_ulong start = 0;
    cl_ulong end = 0;
    check(clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_START, sizeof(start), &start, nullptr));
    check(clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_END, sizeof(end), &end, nullptr));
    clReleaseEvent(event);
    return static_cast<double>(end - start);
}

void PlainHost::loop(std::size_t count, bool isProfiled)
{
    for (cl_uint i = 0; i < m_buffers.size(); ++i)
        check(clSetKernelArg(m_kernel, i, sizeof(cl_mem), &m_buffers[i].first));
    const std::size_t one = 1;
    std::vector<cl_event> events(isProfiled ? count : 0);
    for (std::size_t i = 0; i < count; ++i)
        check(clEnqueueNDRangeKernel(m_queue, m_kernel, 1, nullptr, &one, &one, 0, nullptr,
                                     isProfiled ? &events[i] : nullptr));
    check(clFinish(m_queue));
    for (cl_event event : events) {
        cl_ulong time = 0;
        for (cl_profiling_info name = CL_PROFILING_COMMAND_QUEUED; name <= CL_PROFILING_COMMAND_END; ++name)
            check(clGetEventProfilingInfo(event, name, sizeof(time), &time, nullptr));
        clReleaseEvent(event);
    }
}

float PlainHost::firstOf(std::size_t buffer)
{
    float value = 0;
    check(clEnqueueReadBuffer(m_queue, m_buffers.at(buffer).first, CL_TRUE, 0, sizeof(value), &value, 0, nullptr,
                              nullptr));
    return value;
}

} // namespace kiln::bench

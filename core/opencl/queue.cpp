#include "core/opencl/queue.h"

namespace kiln::cl {
namespace {

void checkForFault(cl_int code)
{
    if (code != CL_SUCCESS)
        throw Error({Status::Crashed, "a fault on the device, " + errorName(code)});
}

} // namespace

// The wait's own code is the one to trust: after a fault, NVIDIA's events still say that they completed.
void Event::wait() const
{
    cl_event event = m_handle.get();
    checkForFault(clWaitForEvents(1, &event));
}

kiln::Event Event::times() const
{
    const auto time = [&](cl_profiling_info name) {
        return static_cast<std::int64_t>(info<cl_ulong>(clGetEventProfilingInfo, m_handle.get(), name));
    };
    return {time(CL_PROFILING_COMMAND_QUEUED), time(CL_PROFILING_COMMAND_SUBMIT), time(CL_PROFILING_COMMAND_START),
            time(CL_PROFILING_COMMAND_END)};
}

Queue::Queue(const Context& context)
    : m_handle(
        create("create a queue", clCreateCommandQueue, context.get(), context.device().id(), CL_QUEUE_PROFILING_ENABLE))
{
}

template<typename Enqueue, typename... Arguments>
Event Queue::enqueue(std::string_view action, Enqueue function, Arguments... arguments) const
{
    cl_event event = nullptr;
    const cl_int code = function(m_handle.get(), arguments..., 0, nullptr, &event);
    if (code != CL_SUCCESS)
        checkForFault(clFinish(m_handle.get())); // an earlier kernel's fault can show as any command's error
    check(code, action);
    return Event(event);
}

Event Queue::write(const Buffer& buffer, std::size_t offset, std::span<const std::byte> bytes) const
{
    return enqueue("write the buffer", clEnqueueWriteBuffer, buffer.get(), CL_TRUE, offset, bytes.size(), bytes.data());
}

Event Queue::read(const Buffer& buffer, std::size_t offset, std::span<std::byte> bytes) const
{
    return enqueue("read the buffer", clEnqueueReadBuffer, buffer.get(), CL_TRUE, offset, bytes.size(), bytes.data());
}

Event Queue::fill(const Buffer& buffer, std::span<const std::byte> pattern) const
{
    return enqueue("fill the buffer", clEnqueueFillBuffer, buffer.get(), pattern.data(), pattern.size(), std::size_t{0},
                   buffer.bytes());
}

Event Queue::launch(const Kernel& kernel, const LaunchValues& values) const
{
    const auto orNull = [](const Shape& sizes) { return sizes.empty() ? nullptr : sizes.data(); };
    return enqueue("launch the kernel", clEnqueueNDRangeKernel, kernel.get(),
                   static_cast<cl_uint>(values.global.size()), orNull(values.offset), values.global.data(),
                   orNull(values.local));
}

} // namespace kiln::cl

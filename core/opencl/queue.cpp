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
    cl_event event = (m_last ? m_last : m_handle).get();
    checkForFault(clWaitForEvents(1, &event));
}

kiln::Event Event::times() const
{
    const auto time = [&](cl_profiling_info name) {
        cl_event event = (m_last && name == CL_PROFILING_COMMAND_END ? m_last : m_handle).get();
        return static_cast<std::int64_t>(info<cl_ulong>(clGetEventProfilingInfo, event, name));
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

// A run of pixels is at most five boxes: the rest of a row, the rest of a slice, whole slices, whole rows, a few
// pixels.
template<typename Enqueue, typename Byte>
Event Queue::transferPixels(std::string_view action, Enqueue function, const Memory& image, std::size_t offset,
                            std::span<Byte> bytes) const
{
    const auto [width, height, depth] = image.extent();
    std::optional<Event> all;
    for (std::size_t pixel = offset / image.pixelBytes(); bytes.size() >= image.pixelBytes();) {
        const std::size_t left = bytes.size() / image.pixelBytes();
        const std::array origin{pixel % width, pixel / width % height, pixel / width / height};
        std::array<std::size_t, 3> region{std::min(width - origin[0], left), 1, 1};
        if (region[0] == width)
            region[1] = std::min(height - origin[1], left / width);
        if (region[0] == width && region[1] == height)
            region[2] = left / width / height;
        Event event = enqueue(action, function, image.handle(), CL_TRUE, origin.data(), region.data(), std::size_t{0},
                              std::size_t{0}, bytes.data());
        if (all)
            all->extendTo(std::move(event));
        else
            all = std::move(event);
        pixel += region[0] * region[1] * region[2];
        bytes = bytes.subspan(region[0] * region[1] * region[2] * image.pixelBytes());
    }
    if (!all)
        refuse("An image is transferred in whole pixels.");
    return std::move(*all);
}

Event Queue::write(const Memory& memory, std::size_t offset, std::span<const std::byte> bytes) const
{
    if (memory.isImage())
        return transferPixels("write the image", clEnqueueWriteImage, memory, offset, bytes);
    if (memory.pointer())
        return enqueue("write the buffer", clEnqueueSVMMemcpy, CL_TRUE, memory.pointer() + offset, bytes.data(),
                       bytes.size());
    return enqueue("write the buffer", clEnqueueWriteBuffer, memory.handle(), CL_TRUE, offset, bytes.size(),
                   bytes.data());
}

Event Queue::read(const Memory& memory, std::size_t offset, std::span<std::byte> bytes) const
{
    if (memory.isImage())
        return transferPixels("read the image", clEnqueueReadImage, memory, offset, bytes);
    if (memory.pointer())
        return enqueue("read the buffer", clEnqueueSVMMemcpy, CL_TRUE, bytes.data(), memory.pointer() + offset,
                       bytes.size());
    return enqueue("read the buffer", clEnqueueReadBuffer, memory.handle(), CL_TRUE, offset, bytes.size(),
                   bytes.data());
}

Event Queue::fill(const Memory& memory, std::span<const std::byte> pattern) const
{
    if (memory.pointer())
        return enqueue("fill the buffer", clEnqueueSVMMemFill, memory.pointer(), pattern.data(), pattern.size(),
                       memory.bytes());
    return enqueue("fill the buffer", clEnqueueFillBuffer, memory.handle(), pattern.data(), pattern.size(),
                   std::size_t{0}, memory.bytes());
}

Event Queue::launch(const Kernel& kernel, const LaunchValues& values) const
{
    const auto orNull = [](const Shape& sizes) { return sizes.empty() ? nullptr : sizes.data(); };
    return enqueue("launch the kernel", clEnqueueNDRangeKernel, kernel.get(),
                   static_cast<cl_uint>(values.global.size()), orNull(values.offset), values.global.data(),
                   orNull(values.local));
}

} // namespace kiln::cl

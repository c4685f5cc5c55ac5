#include "core/opencl/queue.h"

#include "core/model/text.h"
#include "core/opencl/quirks.h"

namespace kiln::cl {
namespace {

void checkForFault(cl_int code)
{
    if (code != CL_SUCCESS)
        throw Error({Status::Crashed, "a fault on the device, " + openClErrorName(code)});
}

cl_command_queue_properties propertiesFor(const Device& device, bool isOutOfOrder)
{
    const cl_command_queue_properties order = isOutOfOrder && !quirks::breaksOutOfOrderQueues(device.platformName())
                                                ? CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE
                                                : 0;
    if ((device.info<cl_command_queue_properties>(CL_DEVICE_QUEUE_ON_HOST_PROPERTIES) & order) != order)
        refuse("{} has no out-of-order queues. Use several queues that are in order.",
               trimmed(device.info<std::string>(CL_DEVICE_NAME)));
    return CL_QUEUE_PROFILING_ENABLE | order;
}

} // namespace

Event Event::user(const Context& context)
{
    return Event(create("make a user event", clCreateUserEvent, context.get()));
}

void Event::complete() const
{
    check(clSetUserEventStatus(get(), CL_COMPLETE), "signal the user event");
}

Event Event::share() const
{
    clRetainEvent(get());
    return Event(get());
}

bool Event::hasEnded() const
{
    cl_int status = CL_QUEUED;
    clGetEventInfo(get(), CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof(status), &status, nullptr);
    return status <= CL_COMPLETE;
}

// The wait's own code is the one to trust: after a fault, NVIDIA's events still say that they completed.
void Event::wait() const
{
    cl_event event = get();
    checkForFault(clWaitForEvents(1, &event));
}

kiln::Event Event::times() const
{
    const auto time = [&](cl_profiling_info name) {
        cl_event event = (m_last && name == CL_PROFILING_COMMAND_END ? m_last : m_handle).get();
        cl_ulong stamp = 0;
        if (const cl_int code = clGetEventProfilingInfo(event, name, sizeof(stamp), &stamp, nullptr);
            code != CL_PROFILING_INFO_NOT_AVAILABLE)
            check(code, "give a command's times");
        return static_cast<std::int64_t>(stamp);
    };
    // A GPU's host and device clocks differ slightly, so the other times are clamped to the start and the end.
    const std::int64_t started = time(CL_PROFILING_COMMAND_START);
    const std::int64_t submitted = std::min(time(CL_PROFILING_COMMAND_SUBMIT), started);
    return {std::min(time(CL_PROFILING_COMMAND_QUEUED), submitted), submitted, started,
            std::max(time(CL_PROFILING_COMMAND_END), started)};
}

Queue::Queue(const Context& context, bool isOutOfOrder)
    : m_handle(create("create a queue", clCreateCommandQueue, context.get(), context.device().id(),
                      propertiesFor(context.device(), isOutOfOrder)))
{
}

template<typename Enqueue, typename... Arguments>
Event Queue::enqueue(std::string_view action, const Order& order, Enqueue function, Arguments... arguments) const
{
    cl_event event = nullptr;
    const cl_int code = function(m_handle.get(), arguments..., static_cast<cl_uint>(order.after.size()),
                                 order.after.empty() ? nullptr : order.after.data(), &event);
    if (code != CL_SUCCESS && !order.isHeld)
        finish(); // an earlier kernel's fault can show as any command's error
    check(code, action);
    return Event(event);
}

// A run of pixels is at most five boxes: the rest of a row, the rest of a slice, whole slices, whole rows, a few
// pixels.
template<typename Enqueue, typename Byte>
Event Queue::transferPixels(std::string_view action, const Order& order, Enqueue function, const Memory& image,
                            std::size_t offset, std::span<Byte> bytes) const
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
        Event event = enqueue(action, order, function, image.handle(), order.blocks, origin.data(), region.data(),
                              std::size_t{0}, std::size_t{0}, bytes.data());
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

Event Queue::write(const Memory& memory, std::size_t offset, std::span<const std::byte> bytes, const Order& order) const
{
    if (memory.isImage())
        return transferPixels("write the image", order, clEnqueueWriteImage, memory, offset, bytes);
    if (memory.pointer())
        return enqueue("write the buffer", order, clEnqueueSVMMemcpy, order.blocks, memory.pointer() + offset,
                       bytes.data(), bytes.size());
    return enqueue("write the buffer", order, clEnqueueWriteBuffer, memory.handle(), order.blocks, offset, bytes.size(),
                   bytes.data());
}

Event Queue::read(const Memory& memory, std::size_t offset, std::span<std::byte> bytes, const Order& order) const
{
    if (memory.isImage())
        return transferPixels("read the image", order, clEnqueueReadImage, memory, offset, bytes);
    if (memory.pointer())
        return enqueue("read the buffer", order, clEnqueueSVMMemcpy, order.blocks, bytes.data(),
                       memory.pointer() + offset, bytes.size());
    return enqueue("read the buffer", order, clEnqueueReadBuffer, memory.handle(), order.blocks, offset, bytes.size(),
                   bytes.data());
}

Event Queue::fill(const Memory& memory, std::span<const std::byte> pattern, const Order& order) const
{
    if (memory.pointer())
        return enqueue("fill the buffer", order, clEnqueueSVMMemFill, memory.pointer(), pattern.data(), pattern.size(),
                       memory.bytes());
    return enqueue("fill the buffer", order, clEnqueueFillBuffer, memory.handle(), pattern.data(), pattern.size(),
                   std::size_t{0}, memory.bytes());
}

Event Queue::clear(const Memory& memory, std::size_t bytes) const
{
    constexpr std::uint64_t zero = 0;
    return enqueue("clear a buffer", {}, clEnqueueFillBuffer, memory.handle(), &zero, sizeof zero, std::size_t{0},
                   bytes);
}

Event Queue::launch(const Kernel& kernel, const LaunchValues& values, const Order& order) const
{
    kernel.noteLaunch();
    const auto orNull = [](const Shape& sizes) { return sizes.empty() ? nullptr : sizes.data(); };
    return enqueue("launch the kernel", order, clEnqueueNDRangeKernel, kernel.get(),
                   static_cast<cl_uint>(values.global.size()), orNull(values.offset), values.global.data(),
                   orNull(values.local));
}

Event Queue::copy(const Memory& from, const Memory& to, const Order& order) const
{
    constexpr std::string_view action = "copy the buffer";
    constexpr std::array<std::size_t, 3> origin{};
    if (from.pointer() && to.pointer())
        return enqueue(action, order, clEnqueueSVMMemcpy, CL_FALSE, to.pointer(), from.pointer(), from.bytes());
    // OpenCL copies between shared virtual memory and anything else only through a buffer that lies over it. Such a
    // buffer shares the memory only if it starts where the allocation does.
    Handle<cl_mem, clReleaseMemObject> cover;
    if (const Memory& shared = from.pointer() ? from : to; shared.pointer())
        cover.reset(create(action, clCreateBuffer, info<cl_context>(clGetCommandQueueInfo, get(), CL_QUEUE_CONTEXT),
                           CL_MEM_READ_WRITE | CL_MEM_USE_HOST_PTR, shared.root().second + shared.bytes(),
                           shared.svmBase()));
    // PoCL crashes on a copy between an image and a sub-buffer.
    const auto rootOf = [&](const Memory& memory) {
        return memory.pointer() ? std::pair(cover.get(), memory.root().second) : memory.root();
    };
    const auto [source, sourceStart] = rootOf(from);
    const auto [target, targetStart] = rootOf(to);
    if (from.isImage() && to.isImage())
        return enqueue(action, order, clEnqueueCopyImage, source, target, origin.data(), origin.data(),
                       from.extent().data());
    if (from.isImage())
        return enqueue(action, order, clEnqueueCopyImageToBuffer, source, target, origin.data(), from.extent().data(),
                       targetStart);
    if (to.isImage())
        return enqueue(action, order, clEnqueueCopyBufferToImage, source, target, sourceStart, origin.data(),
                       to.extent().data());
    return enqueue(action, order, clEnqueueCopyBuffer, source, target, sourceStart, targetStart, from.bytes());
}

Event Queue::barrier(const Order& order) const
{
    return enqueue("queue a barrier", order, clEnqueueBarrierWithWaitList);
}

Event Queue::marker(const Order& order) const
{
    return enqueue("queue a marker", order, clEnqueueMarkerWithWaitList);
}

void Queue::finish() const
{
    checkForFault(clFinish(get()));
}

} // namespace kiln::cl

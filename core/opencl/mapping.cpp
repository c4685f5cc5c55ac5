#include "core/opencl/mapping.h"

namespace kiln::cl {
namespace {

/// `owner` keeps the buffer alive.
template<typename Owner>
std::shared_ptr<std::byte> map(const Queue& queue, cl_mem buffer, Owner owner, cl_map_flags flags, std::size_t offset,
                               std::size_t bytes)
{
    void* start = create("map the buffer", clEnqueueMapBuffer, queue.get(), buffer, CL_TRUE, flags, offset, bytes, 0U,
                         nullptr, nullptr);
    return {static_cast<std::byte*>(start), [&queue, buffer, owner = std::move(owner)](std::byte* mapped) {
                clEnqueueUnmapMemObject(queue.get(), buffer, mapped, 0, nullptr, nullptr);
                clFinish(queue.get());
            }};
}

} // namespace

std::shared_ptr<std::byte> mapForReading(const Queue& queue, const Memory& memory, std::size_t offset,
                                         std::size_t bytes)
{
    if (!memory.pointer())
        return map(queue, memory.handle(), memory, CL_MAP_READ, offset, bytes);
    std::byte* start = memory.pointer() + offset;
    check(clEnqueueSVMMap(queue.get(), CL_TRUE, CL_MAP_READ, start, bytes, 0, nullptr, nullptr), "map the buffer");
    return {start, [&queue, memory](std::byte* mapped) {
                clEnqueueSVMUnmap(queue.get(), mapped, 0, nullptr, nullptr);
                clFinish(queue.get());
            }};
}

void touchWhole(const Queue& queue, const Memory& memory)
{
    map(queue, memory.handle(), memory, CL_MAP_WRITE, 0, memory.bytes());
}

std::shared_ptr<std::byte> allocatePinned(const Context& context, const Queue& queue, std::size_t bytes)
{
    const std::shared_ptr<std::remove_pointer_t<cl_mem>> buffer(
        create("allocate host memory", clCreateBuffer, context.get(), CL_MEM_READ_WRITE | CL_MEM_ALLOC_HOST_PTR, bytes,
               nullptr),
        clReleaseMemObject);
    return map(queue, buffer.get(), buffer, CL_MAP_READ | CL_MAP_WRITE, 0, bytes);
}

} // namespace kiln::cl

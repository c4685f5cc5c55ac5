// The hooks of commands other than launches.

#include "app/recorder/queues.h"

namespace kiln::recorder {
namespace {

constexpr std::size_t none = SIZE_MAX;

/// The positions of a command's arguments: whether it blocks, its size or region, and its image.
template<std::size_t blocking, std::size_t extent, std::size_t image = none>
struct Transfer
{
    template<typename DriverCall, typename... Arguments>
    auto operator()(DriverCall& call, Arguments... arguments) const
    {
        const std::tuple all(arguments...);
        recording::CommandRecord record;
        if constexpr (blocking != none)
            call.record.isBlocking = std::get<blocking>(all) != CL_FALSE;
        if constexpr (extent != none)
            record.amount = countOf(std::get<extent>(all));
        if constexpr (image != none) {
            if (cl_mem memory = std::get<image>(all); memory && Locked()->objects.contains(memory))
                record.amount *= ask<std::size_t>(call.driver.clGetImageInfo, memory, CL_IMAGE_ELEMENT_SIZE);
        }
        std::uint32_t number = 0;
        return enqueue(call, record, nullptr, number, arguments...);
    }

    static std::uint64_t countOf(std::size_t size) { return size; }
    static std::uint64_t countOf(const std::size_t* region) { return region ? region[0] * region[1] * region[2] : 0; }
};

} // namespace

void hookCommands(Patcher& patcher)
{
    KILN_HOOK(100, clEnqueueReadBuffer, Transfer<2, 4>());
    KILN_HOOK(100, clEnqueueWriteBuffer, Transfer<2, 4>());
    KILN_HOOK(100, clEnqueueCopyBuffer, Transfer<none, 5>());
    KILN_HOOK(120, clEnqueueFillBuffer, Transfer<none, 5>());
    KILN_HOOK(110, clEnqueueReadBufferRect, Transfer<2, 5>());
    KILN_HOOK(110, clEnqueueWriteBufferRect, Transfer<2, 5>());
    KILN_HOOK(110, clEnqueueCopyBufferRect, Transfer<none, 5>());
    KILN_HOOK(100, clEnqueueReadImage, Transfer<2, 4, 1>());
    KILN_HOOK(100, clEnqueueWriteImage, Transfer<2, 4, 1>());
    KILN_HOOK(100, clEnqueueCopyImage, Transfer<none, 5, 1>());
    KILN_HOOK(120, clEnqueueFillImage, Transfer<none, 4, 1>());
    KILN_HOOK(100, clEnqueueCopyImageToBuffer, Transfer<none, 4, 1>());
    KILN_HOOK(100, clEnqueueCopyBufferToImage, Transfer<none, 5, 2>());
    KILN_HOOK(100, clEnqueueMapBuffer, Transfer<2, 5>());
    KILN_HOOK(100, clEnqueueMapImage, Transfer<2, 5, 1>());
    KILN_HOOK(100, clEnqueueUnmapMemObject, Transfer<none, none>());
    KILN_HOOK(120, clEnqueueMigrateMemObjects, Transfer<none, none>());
    KILN_HOOK(120, clEnqueueMarkerWithWaitList, Transfer<none, none>());
    KILN_HOOK(120, clEnqueueBarrierWithWaitList, Transfer<none, none>());
    KILN_HOOK(200, clEnqueueSVMMemcpy, Transfer<1, 4>());
    KILN_HOOK(200, clEnqueueSVMMemFill, Transfer<none, 4>());
    KILN_HOOK(200, clEnqueueSVMMap, Transfer<1, 4>());
    KILN_HOOK(200, clEnqueueSVMUnmap, Transfer<none, none>());
}

} // namespace kiln::recorder

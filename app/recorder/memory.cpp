// Notes which handles are buffers, images and samplers, so that a capture can tell them from numbers.

#include "app/recorder/hooks.h"

namespace kiln::recorder {

void hookMemory(Patcher& patcher)
{
    constexpr auto create = [](auto& call, auto first, auto... rest) {
        constexpr bool isSubBuffer = std::is_same_v<decltype(first), cl_mem>;
        auto* handle = call(first, rest...);
        constexpr bool isSampler = std::is_same_v<decltype(handle), cl_sampler>;
        call.isLogged = !isSampler && !isSubBuffer;
        if (handle) {
            const Locked process;
            const std::uint64_t root = isSubBuffer ? process->objects[first].root : ++process->rootCount;
            process->objects[handle] = {isSampler, root};
        }
        return handle;
    };
    KILN_HOOK(100, clCreateBuffer, create);
    KILN_HOOK(300, clCreateBufferWithProperties, create);
    KILN_HOOK(110, clCreateSubBuffer, create);
    KILN_HOOK(120, clCreateImage, create);
    KILN_HOOK(300, clCreateImageWithProperties, create);
    KILN_HOOK(100, clCreateImage2D, create);
    KILN_HOOK(100, clCreateImage3D, create);
    KILN_HOOK(100, clCreateFromGLBuffer, create);
    KILN_HOOK(120, clCreateFromGLTexture, create);
    KILN_HOOK(100, clCreateSampler, create);
    KILN_HOOK(200, clCreateSamplerWithProperties, create);
    KILN_HOOK(100, clReleaseMemObject, passOn);

    KILN_HOOK(200, clSVMAlloc, [](auto& call, cl_context context, auto flags, std::size_t size, auto alignment) {
        call.isLogged = true;
        void* pointer = call(context, flags, size, alignment);
        if (pointer) {
            const Locked process;
            process->sharedMemory[reinterpret_cast<std::uintptr_t>(pointer)] = {
                size, ++process->rootCount, (flags & CL_MEM_SVM_FINE_GRAIN_BUFFER) != 0};
        }
        return pointer;
    });
    KILN_HOOK(200, clSVMFree, [](auto& call, cl_context context, void* pointer) {
        Locked()->sharedMemory.erase(reinterpret_cast<std::uintptr_t>(pointer));
        call(context, pointer);
    });
    KILN_HOOK(200, clEnqueueSVMFree,
              [](auto& call, cl_command_queue queue, cl_uint count, void** pointers, auto... rest) {
                  for (cl_uint i = 0; pointers && i < count; ++i)
                      Locked()->sharedMemory.erase(reinterpret_cast<std::uintptr_t>(pointers[i]));
                  return call.untimed(queue, count, pointers, rest...);
              });
}

} // namespace kiln::recorder

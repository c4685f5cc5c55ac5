// Launches the kernel that the macro KERNEL names, once, for Nsight Compute.
//
// usage: twin N GLOBAL_X GLOBAL_Y LOCAL_X LOCAL_Y
#include "kernels.cu"

#include <cstdlib>
#include <initializer_list>

int main(int, char** arguments)
{
    const auto number = [&](int position) { return std::atoi(arguments[position]); };
    int n = number(1);
    void *in = nullptr, *out = nullptr;
    for (void** buffer : {&in, &out})
        cudaMalloc(buffer, sizeof(float) * n * n);
    void* parameters[] = {&in, &out, &n};
    cudaLaunchKernel(reinterpret_cast<const void*>(KERNEL), dim3(number(2) / number(4), number(3) / number(5)),
                     dim3(number(4), number(5)), parameters);
    return cudaDeviceSynchronize() != cudaSuccess;
}

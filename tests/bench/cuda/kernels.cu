// Four kernels as people write them today. With nvcc, this program prints each one's median time in nanoseconds.

#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>

#include <algorithm>
#include <cstdio>

namespace cg = cooperative_groups;

template <typename Operation> __device__ float overBlock(float v, Operation operation)
{
    __shared__ float parts[32];
    const auto warp = cg::tiled_partition<32>(cg::this_thread_block());
    v = cg::reduce(warp, v, operation);
    if (warp.thread_rank() == 0)
        parts[warp.meta_group_rank()] = v;
    __syncthreads();
    v = parts[0];
    for (int i = 1; i < blockDim.x / 32; i++)
        v = operation(v, parts[i]);
    __syncthreads();
    return v;
}

__global__ void softmax(const float *__restrict__ in, float *__restrict__ out, int n)
{
    const float *row = in + (size_t)blockIdx.x * n;
    float largest = -INFINITY, sum = 0;
    for (int i = threadIdx.x; i < n; i += blockDim.x)
        largest = fmaxf(largest, row[i]);
    largest = overBlock(largest, [](float a, float b) { return fmaxf(a, b); });
    for (int i = threadIdx.x; i < n; i += blockDim.x)
        sum += expf(row[i] - largest);
    sum = overBlock(sum, cg::plus<float>());
    for (int i = threadIdx.x; i < n; i += blockDim.x)
        out[(size_t)blockIdx.x * n + i] = expf(row[i] - largest) / sum;
}

__global__ void layer_norm(const float *__restrict__ in, float *__restrict__ out, int n)
{
    const float *row = in + (size_t)blockIdx.x * n;
    float sum = 0, squares = 0;
    for (int i = threadIdx.x; i < n; i += blockDim.x)
        sum += row[i], squares += row[i] * row[i];
    const float mean = overBlock(sum, cg::plus<float>()) / n;
    const float scale = rsqrtf(overBlock(squares, cg::plus<float>()) / n - mean * mean + 1e-5f);
    for (int i = threadIdx.x; i < n; i += blockDim.x)
        __stcs(out + (size_t)blockIdx.x * n + i, (__ldcs(row + i) - mean) * scale);
}

__global__ void reduction(const float *in, float *out, int n)
{
    float sum = 0;
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n * n / 4; i += gridDim.x * blockDim.x) {
        const float4 four = reinterpret_cast<const float4 *>(in)[i];
        sum += four.x + four.y + four.z + four.w;
    }
    for (int by = warpSize / 2; by > 0; by /= 2)
        sum += __shfl_down_sync(~0u, sum, by);
    if (threadIdx.x % warpSize == 0)
        atomicAdd(out, sum);
}

__global__ void tiled_product(const float *in, float *out, int n)
{
    __shared__ float a[16][16], b[16][16];
    const int x = blockIdx.x * 16 + threadIdx.x, y = blockIdx.y * 16 + threadIdx.y;
    float sum = 0;
    for (int tile = 0; tile < n; tile += 16) {
        a[threadIdx.y][threadIdx.x] = in[y * n + tile + threadIdx.x];
        b[threadIdx.y][threadIdx.x] = in[(tile + threadIdx.y) * n + x];
        __syncthreads();
#pragma unroll
        for (int k = 0; k < 16; k++)
            sum += a[threadIdx.y][k] * b[k][threadIdx.x];
        __syncthreads();
    }
    out[y * n + x] = sum;
}

static void timeKernel(const char *name, void (*kernel)(const float *, float *, int), int n, dim3 grid, dim3 block)
{
    float *in, *out, times[31];
    cudaMalloc(&in, 4ul * n * n);
    cudaMalloc(&out, 4ul * n * n);
    cudaMemset(in, 0, 4ul * n * n);
    cudaEvent_t start, end;
    cudaEventCreate(&start);
    cudaEventCreate(&end);
    for (float &time : times) {
        kernel<<<grid, block>>>(in, out, n); // This one hides the time of queueing the next.
        cudaEventRecord(start);
        kernel<<<grid, block>>>(in, out, n);
        cudaEventRecord(end);
        cudaEventSynchronize(end);
        cudaEventElapsedTime(&time, start, end);
    }
    std::sort(times, times + 31);
    std::printf("%s %d %u %u %u %u %.0f\n", name, n, grid.x * block.x, grid.y * block.y, block.x, block.y, times[15] * 1e6);
}

int main()
{
    timeKernel("softmax", softmax, 8192, 8192, 256);
    timeKernel("layer_norm", layer_norm, 8192, 8192, 256);
    timeKernel("reduction", reduction, 16384, 1024, 256);
    timeKernel("tiled_product", tiled_product, 2048, dim3(128, 128), dim3(16, 16));
    return cudaGetLastError() != cudaSuccess;
}

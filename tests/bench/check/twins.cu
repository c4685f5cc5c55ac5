// This program times the CUDA twins of the workspaces in this folder, with the same sizes and data.
//
// usage: twins SECONDS
//
// A sanitizer can make one launch last minutes, so each kernel starts on one block, and its grid grows only while the
// next launch should end within SECONDS in all. Each launch prints a line: "launch", the kernel, the blocks launched,
// the blocks of the whole grid, the blocks that the GPU holds at once, and the seconds on the host's clock.
#include <algorithm>
#include <chrono>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <vector>

#include <cuda_runtime.h>
#include <unistd.h>

__global__ void saxpy(float a, const float* x, float* y, int n)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        y[i] = a * x[i] + y[i];
}

__global__ void stencil(const float* in, float* out, int n)
{
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    int i = y * n + x;
    if (x > 0 && y > 0 && x < n - 1 && y < n - 1)
        out[i] = 0.2f * (in[i] + in[i - 1] + in[i + 1] + in[i - n] + in[i + n]);
}

__global__ void matmul(const float* a, const float* b, float* out, int n)
{
    __shared__ float as[16][16], bs[16][16];
    int x = threadIdx.x, y = threadIdx.y, col = blockIdx.x * blockDim.x + x, row = blockIdx.y * blockDim.y + y;
    float sum = 0;
    for (int s = 0; s < n; s += 16) {
        as[y][x] = a[row * n + s + x];
        bs[y][x] = b[(s + y) * n + col];
        __syncthreads();
        for (int j = 0; j < 16; j++)
            sum += as[y][j] * bs[j][x];
        __syncthreads();
    }
    out[row * n + col] = sum;
}

namespace {

constexpr int elements = 1 << 24;
constexpr int blockThreads = 256;
constexpr int tile = 16;
constexpr int wholeLaunches = 3;

void require(cudaError_t error)
{
    if (error == cudaSuccess)
        return;
    std::printf("CUDA failed: %s\n", cudaGetErrorString(error));
    std::exit(1);
}

// The driver cancels a process's kernels when it ends, so a launch that overruns does not stay on the GPU.
void giveUp(int)
{
    const char line[] = "overran\n";
    _exit(write(STDOUT_FILENO, line, sizeof line - 1) < 0);
}

// Element i of the new buffer holds i % period.
float* makeBuffer(int period)
{
    std::vector<float> values(elements);
    for (int i = 0; i < elements; i++)
        values[i] = static_cast<float>(i % period);
    float* buffer = nullptr;
    require(cudaMalloc(&buffer, elements * sizeof(float)));
    require(cudaMemcpy(buffer, values.data(), elements * sizeof(float), cudaMemcpyHostToDevice));
    return buffer;
}

template<typename Kernel>
int residentBlocks(Kernel kernel)
{
    int multiprocessors = 0, each = 0;
    require(cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, 0));
    require(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&each, kernel, blockThreads, 0));
    return multiprocessors * each;
}

// Both sides of the grid are powers of two, so its first blocks always form a rectangle.
template<typename Launch>
void measure(const char* name, int n, dim3 grid, int resident, double budget, Launch launch)
{
    const auto timeLaunch = [&](unsigned blocks, int size) {
        const unsigned width = std::min(blocks, grid.x);
        const auto start = std::chrono::steady_clock::now();
        launch(dim3(width, blocks / width), size);
        require(cudaGetLastError());
        require(cudaDeviceSynchronize());
        return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
    };

    // A sanitizer patches a kernel at its first launch, which is therefore tiny and not counted.
    alarm(static_cast<unsigned>(1.5 * budget) + 1);
    timeLaunch(1, tile);

    const unsigned whole = grid.x * grid.y;
    unsigned blocks = 1;
    for (int done = 0; done < wholeLaunches;) {
        const double seconds = timeLaunch(blocks, n);
        std::printf("launch %s %u %u %d %.9f\n", name, blocks, whole, resident, seconds);
        std::fflush(stdout);
        budget -= seconds;
        done += blocks == whole;
        unsigned next = std::min(4 * blocks, whole);
        if (seconds * next / blocks > budget)
            next = std::min(2 * blocks, whole);
        if (seconds * next / blocks > budget)
            break;
        blocks = next;
    }
    alarm(0);
}

} // namespace

int main(int argc, char** argv)
{
    const double budget = argc == 2 ? std::atof(argv[1]) : 0;
    if (budget <= 0) {
        std::fputs("usage: twins SECONDS\n", stderr);
        return 2;
    }
    std::signal(SIGALRM, giveUp);
    alarm(20);

    cudaDeviceProp properties;
    require(cudaGetDeviceProperties(&properties, 0));
    std::printf("device %s\n", properties.name);
    std::fflush(stdout);

    float* a = makeBuffer(3);
    float* b = makeBuffer(5);
    float* y = makeBuffer(5);
    float* out = makeBuffer(1);
    measure("saxpy", elements, dim3(elements / blockThreads), residentBlocks(saxpy), budget,
            [&](dim3 grid, int n) { saxpy<<<grid, blockThreads>>>(2.0f, a, y, n); });
    measure("stencil", 4096, dim3(4096 / tile, 4096 / tile), residentBlocks(stencil), budget,
            [&](dim3 grid, int n) { stencil<<<grid, dim3(tile, tile)>>>(a, out, n); });
    measure("matmul", 2048, dim3(2048 / tile, 2048 / tile), residentBlocks(matmul), budget,
            [&](dim3 grid, int n) { matmul<<<grid, dim3(tile, tile)>>>(a, b, out, n); });
    for (float* buffer : {a, b, y, out})
        require(cudaFree(buffer));
    return 0;
}

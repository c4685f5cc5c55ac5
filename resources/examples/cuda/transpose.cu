// A matrix transpose in CUDA. A block passes its tile through shared memory, so that
// it both reads and writes along rows.

constexpr int TILE = 16;

__global__ void transpose(const float *in, float *out, int width, int height)
{
    __shared__ float tile[TILE][TILE + 1]; // the extra column avoids bank conflicts

    int x = blockIdx.x * TILE + threadIdx.x, y = blockIdx.y * TILE + threadIdx.y;
    if (x < width && y < height)
        tile[threadIdx.y][threadIdx.x] = in[y * width + x];
    __syncthreads();

    x = blockIdx.y * TILE + threadIdx.x;
    y = blockIdx.x * TILE + threadIdx.y;
    if (x < height && y < width)
        out[y * height + x] = tile[threadIdx.x][threadIdx.y];
}

// Kiln skips host code. In the workspace, `local` is threads and `global` is blocks × threads.
void launch_transpose(const float *in, float *out, int width, int height)
{
    dim3 threads(TILE, TILE), blocks((width + TILE - 1) / TILE, (height + TILE - 1) / TILE);
    transpose<<<blocks, threads>>>(in, out, width, height);
}

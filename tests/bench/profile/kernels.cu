// Kiln and nvcc both compile these. No address depends on the data, and n is the side of a square.

__device__ int index1d()
{
    return blockIdx.x * blockDim.x + threadIdx.x;
}

__global__ void shifted_copy(const float* in, float* out, int n)
{
    int i = index1d();
    if (i + 3 < n * n)
        out[i] = in[i + 3];
}

__global__ void vector_copy(const float4* in, float4* out, int n)
{
    int i = index1d();
    if (i < n * n / 4)
        out[i] = in[i];
}

__global__ void downsample(const float* in, float* out, int n)
{
    int x = index1d(), y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x < n / 3 && y < n / 3)
        out[y * (n / 3) + x] = in[3 * y * n + 3 * x];
}

__global__ void hashed_gather(const float* in, float* out, int n)
{
    unsigned i = index1d(), hash = i * 2654435761u;
    hash ^= hash >> 15;
    out[i] = in[(i & ~1023u) + hash % 1024];
}

__global__ void stencil(const float* in, float* out, int n)
{
    int x = index1d(), y = blockIdx.y * blockDim.y + threadIdx.y, i = y * n + x;
    if (x > 0 && y > 0 && x < n - 1 && y < n - 1)
        out[i] = 0.2f * (in[i] + in[i - 1] + in[i + 1] + in[i - n] + in[i + n]);
}

__global__ void triangular_sums(const float* in, float* out, int n)
{
    int row = index1d();
    if (row >= n)
        return;
    float sum = 0;
#pragma unroll 1
    for (int k = 0; k <= row; k++)
        sum += in[row * n + k];
    out[row] = sum;
}

__global__ void tiled_transpose(const float* in, float* out, int n)
{
    __shared__ float tile[16][16];
    int x = threadIdx.x, y = threadIdx.y;
    tile[y][x] = in[(blockIdx.y * 16 + y) * n + blockIdx.x * 16 + x];
    __syncthreads();
    out[(blockIdx.x * 16 + y) * n + blockIdx.y * 16 + x] = tile[x][y];
}

__global__ void tree_sum(const float* in, float* out, int n)
{
    __shared__ float part[256];
    int t = threadIdx.x;
    part[t] = in[index1d()];
    for (int step = blockDim.x / 2; step > 0; step /= 2) {
        __syncthreads();
        if (t < step)
            part[t] += part[t + step];
    }
    if (t == 0)
        out[blockIdx.x] = part[0];
}

__global__ void group_scan(const float* in, float* out, int n)
{
    __shared__ float part[2][256];
    int t = threadIdx.x, from = 0;
    part[0][t] = in[index1d()];
    for (int step = 1; step < blockDim.x; step *= 2, from = 1 - from) {
        __syncthreads();
        float sum = part[from][t];
        if (t >= step)
            sum += part[from][t - step];
        part[1 - from][t] = sum;
    }
    __syncthreads();
    out[index1d()] = part[from][255 - t];
}

__global__ void bit_reversal(const float* in, float* out, int n)
{
    __shared__ float part[256];
    int t = threadIdx.x, reversed = 0;
    for (int bit = 0; bit < 8; bit++)
        reversed |= (t >> bit & 1) << (7 - bit);
    part[reversed] = in[index1d()];
    __syncthreads();
    out[index1d()] = part[t];
}

__global__ void row_blur(const float* in, float* out, int n)
{
    __shared__ float row[256 + 8];
    int t = threadIdx.x, i = index1d();
    row[t] = in[i];
    if (t < 8)
        row[256 + t] = in[min(i + 256, n * n - 1)];
    __syncthreads();
    float sum = 0;
    for (int k = 0; k <= 8; k++)
        sum += row[t + k];
    out[i] = sum / 9;
}

__global__ void tiled_product(const float* in, float* out, int n)
{
    __shared__ float as[16][16], bs[16][16];
    int x = threadIdx.x, y = threadIdx.y, column = index1d(), row = blockIdx.y * 16 + y;
    float sum = 0;
    for (int start = 0; start < n; start += 16) {
        as[y][x] = in[row * n + start + x];
        bs[y][x] = in[(start + y) * n + column];
        __syncthreads();
        for (int k = 0; k < 16; k++)
            sum += as[y][k] * bs[k][x];
        __syncthreads();
    }
    out[row * n + column] = sum;
}

#include "modern.cuh"

__global__ void shuffle_modes(const int *in, int *out)
{
    const int v = in[own()];
    out[own()] = __shfl_sync(~0u, v, 5) + 3 * __shfl_up_sync(~0u, v, 3) + 7 * __shfl_down_sync(~0u, v, 9)
                 + 11 * __shfl_xor_sync(~0u, v, 21) + 13 * __shfl_sync(~0u, v, v);
}

__global__ void shuffle_widths(const int *in, int *out)
{
    int sum = 0;
    for (int width = 2; width <= warpSize; width *= 2) {
        const int v = in[own()] + width;
        sum = sum * 3 + __shfl_sync(~0u, v, 13, width) + 2 * __shfl_up_sync(~0u, v, 3, width)
            + 5 * __shfl_down_sync(~0u, v, 2, width) + 7 * __shfl_xor_sync(~0u, v, 6, width);
    }
    out[own()] = sum;
}

__global__ void shuffle_types(const int *in, long long *out)
{
    const long long wide = in[own()] * 0x123456789ll;
    const double real = __shfl_xor_sync(~0u, in[own()] / 8.0, 1);
    const short small = in[own()];
    out[own()] = __shfl_down_sync(~0u, wide, 4) + (long long)(real * 64) + __shfl_up_sync(~0u, small, 1)
                 + (int)__shfl_sync(~0u, small * 0.5f, 31);
}

template <typename T> __device__ T warpSum(T v)
{
    for (int by = warpSize / 2; by > 0; by /= 2)
        v += __shfl_xor_sync(~0u, v, by);
    return v;
}

__global__ void two_level_sum(const int *in, float *out)
{
    __shared__ float parts[32];
    const int lane = threadIdx.x % 32, warp = threadIdx.x / 32;
    float v = warpSum(in[own()] / 7.0f);
    if (lane == 0)
        parts[warp] = v;
    __syncthreads();
    if (warp == 0)
        v = warpSum(lane < blockDim.x / 32 ? parts[lane] : 0);
    out[own()] = v;
}

__global__ void warp_leaves_early(const int *in, int *out)
{
    if (own() / 32 % 3 == 1)
        return;
    int v = in[own()];
    for (int turn = 0; turn <= own() / 32; turn++)
        v = warpSum(v) / 16 + turn + threadIdx.x % 4;
    out[own()] = v;
}

__global__ void partial_masks(const int *in, int *out)
{
    const int lane = threadIdx.x % 32;
    int v = in[own()];
    const unsigned positive = __ballot_sync(~0u, v > 0);
    if (v > 0)
        v = __shfl_sync(positive, v, __ffs(positive) - 1) + __popc(__ballot_sync(positive, v & 1));
    if (lane < 16)
        v += __shfl_xor_sync(0xffff, v, 8);
    else
        v -= __shfl_xor_sync(0xffff0000, v, 3);
    out[own()] = v;
}

__global__ void warp_votes(const int *in, unsigned *out)
{
    const int v = in[own()];
    out[own()] = __ballot_sync(~0u, v % 3 == 0) ^ __any_sync(~0u, v == 50) ^ __all_sync(~0u, v > -50) << 1
                 ^ __uni_sync(~0u, v < 49) << 2;
}

__global__ void votes_in_conditions(const int *in, int *out)
{
    int v = abs(in[own()]), turns = 0;
    while (__any_sync(~0u, v > 0))
        v /= 2, turns++;
    for (v = in[own()]; __ballot_sync(~0u, v < 60) != 0; v += __shfl_sync(~0u, turns, 0)) {
        if (v % 2)
            continue;
        turns++;
    }
    const bool isFirstWarp = threadIdx.x < 32;
    out[own()] = turns * 100 + (isFirstWarp && __all_sync(~0u, v > 70)) + (isFirstWarp ? 0 : __shfl_sync(~0u, v, 2));
}

__global__ void exited_lanes(const int *in, unsigned *out)
{
    if (in[own()] % 4 == 0)
        return;
    __syncwarp();
    out[own()] = __activemask() + __all_sync(~0u, in[own()] % 4 != 0);
}

__global__ void matches(const int *in, unsigned *out)
{
    const int v = in[own()];
    int isSame = 0;
    out[own()] = __match_any_sync(~0u, v % 5) + __match_any_sync(~0u, (long long)(v & 1) << 40)
                 + __match_all_sync(~0u, own() / 48, &isSame);
    out[own()] += isSame;
}

__global__ void warp_reductions(const int *in, int *out)
{
    const int v = in[own()];
    const unsigned part = threadIdx.x % 32 < 10 ? 0x3ff : ~0x3ffu;
    out[own()] = __reduce_add_sync(part, v) + 3 * __reduce_min_sync(~0u, v) + 5 * __reduce_max_sync(part, v)
                 + (__reduce_xor_sync(~0u, v) ^ __reduce_or_sync(part, v & 12) ^ __reduce_and_sync(~0u, v | 64));
}

__global__ void warp_barriers(const int *in, int *out)
{
    __shared__ int memory[threads];
    const int t = threadIdx.x, lane = t % 32;
    memory[t] = in[own()];
    for (int by = 1; by < 8 << t / 32; by *= 2) {
        __syncwarp();
        const int lower = lane >= by ? memory[t - by] : 0;
        __syncwarp();
        memory[t] += lower;
    }
    out[own()] = memory[t];
}

// Its blocks are 12 × 8, so a warp ends in the middle of a row.
__global__ void warps_across_rows(const int *in, int *out)
{
    const int i = blockIdx.x * threads + threadIdx.y * blockDim.x + threadIdx.x;
    out[i] = warpSum(in[i]) + __shfl_down_sync(~0u, threadIdx.y, 5);
}

__device__ int arrivals;
__global__ void last_block_sums(const int *in, int *out)
{
    __shared__ bool isLast;
    if (threadIdx.x == 0) {
        out[blockIdx.x] = in[blockIdx.x];
        __threadfence();
        isLast = atomicAdd(&arrivals, 1) == gridDim.x - 1;
    }
    __syncthreads();
    if (isLast && threadIdx.x > 1)
        out[threadIdx.x] = __ldcg(out) * threadIdx.x + __ldcv(out + 1);
}

__global__ void cache_hints(const int *in, int *out)
{
    const int4 four = __ldcs(reinterpret_cast<const int4 *>(in) + own() / 4);
    __stcs(out + own(), four.x + four.w * __ldca(in + 1) + __ldlu(in + own()));
    atomicAdd_block(out + own(), 2);
}

__global__ void unfused(const int *in, float *out)
{
    const float x = in[own()] / 7.0f;
    out[own()] = __fsub_rn(__fadd_rn(__fmul_rn(x, x), -1.0f), __fmul_rn(x, x) * 0.5f) + __dp4a(in[own()] * 77777, -12345678, 1);
}

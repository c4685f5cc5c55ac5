#include "common.cuh"

__global__ void integer_atomics(const int *in, int *out)
{
    const int v = in[id()];
    atomicAdd(&out[v & 15], v);
    atomicSub(out + 16, v);
    atomicMin(out + 17, v);
    atomicMax(out + 18, v);
    atomicMax(reinterpret_cast<unsigned *>(out + 19), v);
    atomicOr(out + 20, 1 << (v & 15));
    atomicXor(out + 21, v * 77);
    atomicAnd(out + 22, v);
    out[64 + id() / 2] = 5;
    if (atomicCAS(out + 23, 0, 9) == 0)
        atomicAdd(out + 24, 1 + atomicExch(out + 25, 4));
}

__global__ void wrapping_atomics(const int *in, unsigned *out)
{
    __shared__ unsigned counter;
    if (thread() == 0)
        counter = 100; // above the limit
    __syncthreads();
    atomicAdd(&out[8 + atomicInc(&counter, 4)], 1);
    atomicAdd(&out[16 + atomicInc(&out[0], 9)], 1);
    atomicAdd(&out[32 + atomicDec(&out[1], 6)], 1);
    __syncthreads();
    out[64 + block()] = counter + in[0];
}

__global__ void float_atomics(const int *in, float *out)
{
    __shared__ float bins[4];
    if (thread() < 4)
        bins[thread()] = 0;
    __syncthreads();
    atomicAdd(&bins[in[id()] & 3], in[id()] * 0.25f);
    __syncthreads();
    if (thread() < 4)
        atomicAdd(out + thread(), bins[thread()]);
    out[64 + id() / 2] = 0;
    if (id() == 0)
        out[5] = atomicExch(out + 4, 2.5f) + atomicAdd(out + 4, 1);
}

__global__ void wide_atomics(const int *in, double *out)
{
    __shared__ unsigned long long sum;
    __shared__ long long least;
    sum = least = 0;
    __syncthreads();
    atomicAdd(&sum, (unsigned long long)thread() << 33);
    atomicMin(&least, in[id()] * 10000000000ll);
    atomicAdd(&out[in[id()] & 7], 0.125 * in[id()]);
    __syncthreads();
    out[8 + block()] = sum;
    out[12 + block()] = least;
}

__global__ void votes(const int *in, int *out)
{
    const int count = __syncthreads_count(in[id()] > 0);
    const int any = __syncthreads_or(in[id()] == 50);
    out[id()] = count + 100 * !!any + 1000 * !!__syncthreads_and(in[id()] > -50);
}

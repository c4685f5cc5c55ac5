#include "modern.cuh"

#include <cuda_bf16.h>
#include <cuda_fp16.h>

__device__ unsigned mixed(unsigned hash, unsigned next) { return (hash ^ next) * 16777619u + 1; }
__device__ unsigned bitsOf(__half h) { return __hisnan(h) ? 1 : __half_as_ushort(h); }
__device__ unsigned bitsOf(__nv_bfloat16 h) { return __hisnan(h) ? 1 : __bfloat16_as_ushort(h); }

__global__ void every_half(const int *, unsigned *out)
{
    unsigned hash = 0;
    for (int bits = own(); bits < 65536; bits += 2 * threads) {
        const __half h = __ushort_as_half(bits);
        hash = mixed(hash, __hisnan(h) ? 1 : __float_as_uint(__half2float(h)));
        hash = mixed(hash, __half2int_rn(h) + 3u * __half2uint_rz(h) + __half2short_ru(h) + __half2int_rd(h) + __hisinf(h));
    }
    out[own()] = hash;
}

// The floats run over all exponents, and many lie halfway between two results.
__global__ void narrow_roundings(const int *, unsigned *out)
{
    unsigned hash = 0;
    for (unsigned i = own(); i < 1 << 20; i += 2 * threads) {
        const float x = __uint_as_float(i << 12 | (i % 7 == 0));
        hash = mixed(hash, bitsOf(__float2half(x)) + 3 * bitsOf(__float2half_rz(x)) + 5 * bitsOf(__float2half_ru(x)) + 7 * bitsOf(__float2half_rd(x)));
        hash = mixed(hash, bitsOf(__float2bfloat16(x)) + 3 * bitsOf(__float2bfloat16_rz(x)) + 5 * bitsOf(__float2bfloat16_ru(x)));
        hash = mixed(hash, bitsOf(__int2bfloat16_rn(i * 4097)) + 3 * bitsOf(__int2half_rn(i - 70000)) + 5 * bitsOf(__double2half(x * (1 + 0x1p-40))));
    }
    out[own()] = hash;
}

template <typename H> __device__ unsigned arithmeticOf(H (*from)(unsigned short), unsigned mask)
{
    unsigned hash = 0, random = own();
    const auto next = [&] { return from((random = random * 1664525 + 1013904223) >> 16 & mask); };
    for (int i = 0; i < 500; i++) {
        const H a = next(), b = next(), c = next();
        hash = mixed(hash, bitsOf(__hadd_rn(a, b)) + 3 * bitsOf(__hsub_rn(a, b)) + 5 * bitsOf(__hmul_rn(a, b)));
        hash = mixed(hash, bitsOf(__hfma(a, b, c)) + 3 * bitsOf(__hmax(a, b)) + 5 * bitsOf(__hmin(a, b)) + 7 * bitsOf(__hadd_sat(a, b)));
        hash = mixed(hash, (a < b) + 2 * (a == c) + 4 * (b != c) + 8 * __hgeu(a, c) + 16 * bitsOf(-a) + bitsOf(hfloor(b)));
    }
    return hash;
}

__device__ __half halfOf(unsigned short bits) { return __ushort_as_half(bits); }
// These have exponents near 0.
__device__ __nv_bfloat16 bfloatOf(unsigned short bits) { return __ushort_as_bfloat16(bits + 0x3800); }

__global__ void half_arithmetic(const int *, unsigned *out) { out[own()] = arithmeticOf(halfOf, 0xffff); }
__global__ void bfloat_arithmetic(const int *, unsigned *out) { out[own()] = arithmeticOf(bfloatOf, 0x8fff); }

__global__ void half_pairs(const int *in, float *out)
{
    const half2 a = __floats2half2_rn(in[own()] / 7.0f, in[own() + 1] / 3.0f), b = __lowhigh2highlow(a);
    half2 sum = __hfma2(a, b, __float2half2_rn(0.1f));
    sum += __shfl_xor_sync(~0u, a, 3);
    const __nv_bfloat162 pair = __halves2bfloat162(__float2bfloat16(__low2float(sum)), __float2bfloat16(__high2float(sum)));
    const float2 both = __bfloat1622float2(pair - __bfloat162bfloat162(pair.x));
    out[own()] = both.y + (float)sum.x;
}

__global__ void half_functions(const int *in, float *out)
{
    const half x = (in[own()] + 51) / 16.0f;
    out[own()] = (float)hexp(x) + (float)hsqrt(x) + (float)hlog(x) + (float)(half(3) / x) + (float)hrcp(x);
}

__global__ void half_atomics(const int *in, float *out)
{
    __shared__ __align__(4) unsigned short memory[8];
    half *sums = reinterpret_cast<half *>(memory);
    if (threadIdx.x < 8)
        sums[threadIdx.x] = 0.0f;
    __syncthreads();
    atomicAdd(sums + threadIdx.x % 5, __int2half_rn(in[own()]));
    atomicAdd(reinterpret_cast<half2 *>(sums + 6), make_half2(0.5f, -1.0f));
    __syncthreads();
    out[own()] = sums[threadIdx.x % 8];
}

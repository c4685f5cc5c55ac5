#include "common.cuh"

struct Particle { float3 position; int kind; };
struct __align__(16) Aligned { char tag; alignas(8) short late; };
typedef struct { Particle parts[2]; double mass; bool alive; } Pair;

__device__ Particle moved(Particle p, float by) { p.position.y += by; return p; }

__global__ void structs(const int *in, float *out)
{
    Pair pair = {1, 2, 3, 4, {{5, 6, 7}, in[id()]}, 0.5, true};
    Pair copy = pair, none{}, later;
    copy.parts[0] = moved(pair.parts[1], thread());
    later = Pair();
    const Particle *p = &copy.parts[0];
    union { float real; unsigned bits; } pun;
    pun.real = 1.0f;
    Aligned aligned[2] = {{'a', 5}, {'b', 6}};
    out[id()] = p->position.y + p->kind + pair.parts[0].position.z + copy.mass + copy.alive + none.mass + later.parts[1].kind
              + (pun.bits >> 23) + sizeof(Pair) + ((char *)&aligned[1].late - (char *)aligned) + Particle{{0, 1, 2}, 9}.kind;
}

// A float3 takes 12 bytes here, and 16 in OpenCL.
__global__ void triples(const int *in, int *out)
{
    if (id() < 42) {
        const int3 v = reinterpret_cast<const int3 *>(in)[id()];
        reinterpret_cast<int3 *>(out)[id()] = make_int3(v.z, v.x + sizeof(float3), v.y + alignof(double4));
    }
}

__device__ void twice(float *lane) { *lane *= 2; }

__global__ void vectors(const int *in, float *out)
{
    const int4 four = reinterpret_cast<const int4 *>(in)[thread()];
    float4 v = make_float4(four.x, four.y, four.z, four.w), partial = {1}, zeros[2] = {0};
    float2 pairs[2] = {1, 2, 3, 4};
    const uchar4 bytes = make_uchar4(four.x, 200, 300 - 256, 4);
    const double2 precise = make_double2(0.5, four.w);
    const longlong4 wide = make_longlong4(1, 2, 3, four.y);
    twice(&v.z);
    v.w += partial.x + partial.y + zeros[1].w + pairs[1].x;
    out[id()] = v.x - v.y + v.z * v.w + bytes.x + bytes.y + precise.x * precise.y + wide.w + make_short1(3).x;
}

// Four threads write one vector's lanes.
__global__ void lanes(const int *in, int *out)
{
    __shared__ int4 quads[8];
    int4 *quad = &quads[thread() / 4];
    switch (thread() % 4) {
    case 0: quad->x = in[id()]; break;
    case 1: quad->y = in[id()]; break;
    case 2: (*quad).z = in[id()]; break;
    default: quads[thread() / 4].w = in[id()];
    }
    __syncthreads();
    int2 *pairs = reinterpret_cast<int2 *>(out);
    atomicAdd(thread() % 2 ? &pairs[id() / 2].y : &pairs[id() / 2].x, quad->x - quad->y + quad->z * quad->w + thread());
}

__device__ float3 operator+(const float3 &a, const float3 &b) { return make_float3(a.x + b.x, a.y + b.y, a.z + b.z); }
__device__ float3 operator*(float s, float3 a) { return {s * a.x, s * a.y, s * a.z}; }
__device__ float3 operator-(float3 a) { return -1 * a; }
__device__ void operator+=(float3 &a, float3 b) { a = a + b; }
__device__ float dot(float3 a, float3 b) { return a.x * b.x + a.y * b.y + a.z * b.z; }

__global__ void operators(const int *in, float *out)
{
    float3 a = make_float3(in[id()], 2, 3);
    a += 2 * a + -make_float3(1, 1 + 1, thread());
    out[id()] = dot(a, a + a);
}

__device__ int kindOf(int) { return 1; }
__device__ int kindOf(unsigned) { return 2; }
__device__ int kindOf(float) { return 3; }
__device__ int kindOf(double) { return 4; }
__device__ int kindOf(const int *) { return 5; }
__device__ int scaled(int x, int by = 2 + 1, int plus = blockSize) { return x * by + plus; }
namespace inner {
__device__ int scaled(int x) { return -x; }
}

__global__ void overloads(const int *in, int *out)
{
    out[id()] = kindOf('c') + 10 * kindOf(threadIdx.x) + 100 * kindOf(sqrtf(2)) + 1000 * kindOf(sqrt(2)) + 10000 * kindOf(in)
              + 100000 * kindOf(pow(2.0f, 0.5)) + scaled(in[id()]) + scaled(1, 2) + inner::scaled(thread());
}

template <typename T> struct Range { T low, high; };
template <typename T> __device__ T within(T x, Range<T> range) { return x < range.low ? range.low : x > range.high ? range.high : x; }
template <int N> __device__ int power(int x) { return x * power<N - 1>(x); }
template <> __device__ int power<0>(int) { return 1; }
template <bool Negate, typename T> __device__ auto signedAs(T x)
{
    if constexpr (Negate)
        return -x;
    else
        return T(x) + T();
}
__device__ int total() { return 0; }
template <typename... Rest> __device__ int total(int first, Rest... rest) { return first + sizeof...(rest) * total(rest...); }

__global__ void templates(const int *in, float *out)
{
    using Real = float;
    const int v = in[id()];
    out[id()] = within(v, {-10, 10}) + within<Real>(v / 4.0f, Range<Real>{-1.5f, 2.5f}) + power<3>(v) + signedAs<true>(v)
              + signedAs<(2 < 1)>(0.5f) + total(1, v, 3);
}

template <typename T, int Tile> __global__ void kernel_template(const int *in, T *out)
{
    __shared__ T tile[Tile];
    tile[thread() % Tile] = Tile;
    __syncthreads();
    out[id()] = in[id()] / tile[3];
}
template __global__ void kernel_template<float, 16>(const int *, float *);
template __global__ void kernel_template<int, 8>(const int *, int *);

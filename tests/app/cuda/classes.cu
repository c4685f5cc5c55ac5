#include "modern.cuh"

#include <cuComplex.h>

#include <algorithm>
#include <array>
#include <limits>
#include <utility>

class Vector {
public:
    __device__ Vector() : Vector(1, 2) {}
    __device__ Vector(int x, int y) : m_parts{x, y} {}
    __device__ int &operator[](int i) { return m_parts[i]; }
    __device__ int operator[](int i) const { return m_parts[i]; }
    __device__ Vector &operator+=(const Vector &other) { return m_parts[0] += other[0], m_parts[1] += other[1], *this; }
    __device__ Vector operator-() const { return {-m_parts[0], -m_parts[1]}; }
    __device__ explicit operator int() const { return m_parts[0] * 100 + m_parts[1] + m_bias; }
    friend __device__ Vector operator+(Vector a, const Vector &b) { return a += b; }

private:
    int m_parts[2];
    int m_bias = 7;
};

__global__ void methods(const int *in, int *out)
{
    Vector all[3], one(in[own()], 5);
    all[own() % 3][1] = in[own() + 1];
    (one += all[0]) += -all[1];
    out[own()] = int(one + all[2] + Vector()) + (Vector(3, 4) += one)[0];
}

template <typename T> struct View {
    T *data;
    int stride;
    __device__ View(T *first, int step) : data(first), stride(step) {}
    __device__ void moveTo(T *first) { data = first; }
    __device__ T &operator()(int i) const { return data[i * stride]; }
};

template <typename T> struct SharedMemory {
    __device__ operator T *() { extern __shared__ int words[]; return (T *)words; }
};

__global__ void views_of_each_memory(const int *in, int *out)
{
    int own_[4] = {1, 2, 3, 4};
    View<int> tile(nullptr, 1), result(out, 1), mine(own_, 2);
    tile.moveTo(SharedMemory<int>());
    tile(threadIdx.x) = View<const int>(in, 2)(threadIdx.x);
    __syncthreads();
    mine(1) += tile(threads - 1 - threadIdx.x);
    result(own()) = own_[2];
}

struct Counter {
    int *copies;
    int value;
    __device__ Counter(int *count, int v) : copies(count), value(v) {}
    __device__ Counter(const Counter &other) : copies(other.copies), value(other.value + 1) { ++*copies; }
    __device__ Counter &operator=(const Counter &other) { return value = 2 * other.value, *this; }
    __device__ ~Counter() {}
};
struct Pair {
    Counter first, second[2];
};
__device__ int valueOf(Counter counter) { return counter.value; }

__global__ void copies(const int *in, int *out)
{
    int count = 0;
    Counter a(&count, in[own()]), b = a;
    const Pair pair{a, {b, Counter(&count, 3)}}, again = pair;
    b = again.second[0];
    out[own()] = valueOf(b) + 10 * again.second[1].value;
    out[own()] += 1000 * count;
}

struct Tag {};
struct Base : Tag {
    int base;
    __device__ explicit Base(int v) : base(v) {}
    __device__ int twice() const { return 2 * base; }
};
template <typename Derived> struct Scaled {
    __device__ int scaled() const { return 10 * static_cast<const Derived *>(this)->extra; }
};
struct Derived : Scaled<Derived>, Base {
    int extra;
    union {
        int whole;
        short parts[2];
    };
    __device__ Derived(int a, int b) : Base(a), extra(b), whole(a * 65536 + 9) {}
};

__global__ void base_classes(const int *in, int *out)
{
    const Derived d(in[own()], in[own() + 2]);
    const Base &base = d;
    out[own()] = base.twice() + d.scaled() + d.parts[0] + d.parts[1] + sizeof d;
}

template <typename F> __device__ void repeat(int times, F f)
{
    for (int i = 0; i < times; i++)
        f(i);
}

__global__ void lambdas(const int *in, int *out)
{
    __shared__ int tile[threads];
    int sum = 0, list[3] = {in[own()], 2, 3};
    int *shared = tile;
    const auto put = [=](int v) { shared[threadIdx.x] = v + list[2]; __syncthreads(); };
    list[2] = 100;
    put(list[0]);
    auto next = [n = 5]() mutable { return n++; };
    repeat(4, [&](auto i) { sum += [&] { return shared[(threadIdx.x + i) % threads] * next(); }(); });
    out[own()] = sum + next();
}

template <int N> __device__ int power(int x)
{
    if constexpr (N == 0)
        return 1;
    else
        return x * power<N - 1>(x);
}
template <typename... T> __device__ int alternating(T... values) { return (values - ... - 0); }
__device__ int negated(int x) { return -x; }
template <int (*F)(int)> __device__ int applied(int x) { return F(x) + 1; }

__global__ void compile_time_choices(const int *in, int *out)
{
    const int x = in[own()];
    out[own()] = power<3>(x) + alternating(x, 5, 2 * x, 1) + applied<negated>(x) + applied<power<2>>(x);
}

__global__ void standard_library(const int *in, int *out)
{
    std::array<int, 3> three{in[own()], in[own() + 1], 0};
    const auto [low, high] = std::pair(std::min(three[0], in[7]), std::max({three[0], three[1], 4}));
    int sum = 0;
    for (int &v : three)
        sum += v += 1;
    const auto [a, b, c] = three;
    out[own()] = low + 3 * high + sum + a * c - b + std::clamp(in[own()], -5, 5) + std::numeric_limits<short>::max()
               + (std::numeric_limits<float>::lowest() < -1e38f);
}

__global__ void complex_numbers(const int *in, float *out)
{
    const cuFloatComplex a = make_cuFloatComplex(in[own()], 3), b = make_cuComplex(2, in[own() + 1]);
    const cuDoubleComplex product = cuCmul(cuComplexFloatToDouble(a), cuConj(make_cuDoubleComplex(1, 2)));
    out[own()] = cuCabsf(cuCdivf(a, b)) + cuCabsf(cuCaddf(cuCfmaf(a, b, a), cuCsubf(b, a))) + fabs(cuCimag(product));
}

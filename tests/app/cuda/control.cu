#include "common.cuh"

#define MIX(a, b) ((a) * 31 ^ (b) >> 1)
#define BUMP(x) x++
#define FOREVER for (;;)

__global__ void builtins(const int *in, int *out)
{
    const uint3 t = threadIdx;
    const dim3 size = blockDim;
    // threadIdx is unsigned, so the difference wraps.
    out[id()] = t.x + 10 * t.y + 100 * blockIdx.x + 1000 * blockIdx.y + 10000 * (size.y + gridDim.z + threadIdx.z)
              + (threadIdx.x - 1 < 3 ? 1000000 : 0) + in[0];
}

__global__ void loops(const int *in, int *out)
{
    int sum = 0, n = 0;
    for (int i = 0, j = 9; i < j; i++, j -= 2) {
        if (in[id() + i] % 3 == 0)
            continue;
        sum = MIX(sum & 0xfff, j);
    }
    for (; n < 3;)
        BUMP(n);
    for (n = 1;; n *= 2)
        if (n > id())
            break;
    for (;; --n)
        if (n % 5 == 0)
            break;
    FOREVER { if (++n & 4) break; }
    while (n > 7)
        n >>= 1;
    do
        sum -= - -n;
    while (n-- > 5);
#pragma unroll 2
    for (int i = 0; i < 4; ++i)
        sum += i * in[i];
    int parts[] = {n, sum % 7, 3};
    for (int &part : parts)
        part += 2;
    for (auto part : parts)
        sum += part;
    out[id()] = sum;
}

enum Colour { red, green = 1 << 2, blue };
enum class Side : unsigned char { left = 1, right };

__global__ void branches(const int *in, int *out)
{
    int v = in[id()], r = 0;
    switch (v & 7) {
    case red: r = 1; [[fallthrough]];
    case green: r += 10; break;
    case blue: {
        int twice = 2 * v;
        r = twice;
        break;
    }
    case 1 + 1:
    default: r = -1;
    }
    if (v < -20)
        r += 100;
    else if (int rest = v % 4)
        r += rest * 1000;
    else if (const int half = v / 2; half > 5 && not(half > 20))
        r -= 7;
    const Colour colour = v > 0 ? red : blue;
    const Side side = v & 1 ? Side::left : Side::right;
    r += (colour - 1 < 0) + static_cast<int>(side);
again:
    if (r > 500) {
        r /= 3;
        goto again;
    }
    if (id() == 127)
        return;
    out[id()] = r;
}

__global__ void truths(const int *in, int *out)
{
    bool some = in[id()] * 256, fraction = 0.25f * (in[id()] % 2), pointer = in;
    bool more = false;
    more |= in[id()] & 2;
    some += 1;
    int calls = 0;
    const bool both = fraction && ++calls, either = more || calls++;
    out[id()] = some + 2 * fraction + 4 * pointer + 8 * more + 16 * both + 32 * either + 64 * calls + 256 * sizeof(bool)
              + (0.5f * in[id()] ? 1024 : 0);
}

__global__ void integers(const int *in, long long *out)
{
    const signed char small = in[id()] * 5;
    const uint8_t wrapped = small;
    unsigned short wide = wrapped << 9;
    wide /= 3;
    const long long big = (long long)in[id()] << 40 | 0xffu;
    out[id()] = big + small / 7 + small % 7 + wide + (-1 < 1u) + 'a' + max(small, wrapped) + min(in[id()], 5u) + abs(in[id()]) - 60
              + (INT_MIN >> 28) + (ULLONG_MAX >> 60) + llabs(big) / 4096;
}

// OpenCL has other uses for all these names.
__device__ int length(int local, int half) { return local - half; }

__global__ void normalize(const int *kernel, int *global)
{
    struct { int constant, step; } private_ = {kernel[id()], 3};
    const int min = private_.constant, sqrt = (int)sqrtf(49.0f), barrier = private_.step;
    __syncthreads();
    global[id()] = length(min, sqrt) * barrier;
}

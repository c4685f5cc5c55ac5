#include "common.cuh"

__global__ void static_shared(const int *in, int *out)
{
    __shared__ int tile[4][8 + 1];
    __shared__ int first;
    tile[threadIdx.y][threadIdx.x] = in[id()];
    if (thread() == 0)
        first = in[id()];
    __syncthreads();
    {
        __shared__ int tile[blockSize];
        tile[thread()] = thread();
        __syncthreads();
        out[id()] = tile[31 - thread()];
    }
    int (*rows)[9] = tile;
    out[id()] += 100 * rows[thread() % 4][thread() / 4] + first;
}

template <typename T> __device__ T blockSum(T value)
{
    __shared__ T parts[blockSize];
    __syncthreads();
    parts[thread()] = value;
    for (int step = blockSize / 2; step > 0; step >>= 1) {
        __syncthreads();
        if (thread() < step)
            parts[thread()] += parts[thread() + step];
    }
    __syncthreads();
    return parts[0];
}

__global__ void shared_in_helpers(const int *in, int *out)
{
    const int sum = blockSum(in[id()]);
    out[id()] = sum + 1000 * blockSum(in[id()] * 0.25f) + blockSum(thread());
}

extern __shared__ float pool[];

__device__ float *secondHalf() { return pool + blockSize; }

__global__ void dynamic_shared(const int *in, float *out)
{
    __shared__ char before[3];
    extern __shared__ int words[];
    before[thread() % 3] = 1;
    pool[thread()] = in[id()];
    secondHalf()[thread()] = 0.5f * thread();
    words[2 * blockSize + thread()] = thread();
    __syncthreads();
    const float4 four = reinterpret_cast<const float4 *>(pool)[thread() % 16];
    out[id()] = four.x + four.w + (words[0] == __float_as_int(pool[0])) + words[95 - thread()] + before[2];
}

struct Gain { float scale; int shift; };
__constant__ float taps[3] = {0.25f, 1.0f / 2, 0.25f};
__constant__ Gain gains[2] = {{2, 1}, {3, -1}};
__constant__ float2 corner = {1.5f, 2.5f};
__device__ const int primes[] = {2, 3, 5, 7};
static const float offset = 0.125f;

__device__ float filter(const float *weights, const int *data) { return weights[0] * data[0] + weights[1] * data[1] + weights[2] * data[2]; }

__global__ void constants(const int *in, float *out)
{
    static const short squares[2][2] = {0, 1, 4, 9};
    const float own[3] = {1};
    const Gain gain = gains[id() & 1];
    out[id()] = (filter(taps, in + id()) + filter(own, in)) * gain.scale + gain.shift + primes[id() % 4] + offset + corner.y
              + squares[id() & 1][id() >> 1 & 1];
}

// The host sets these three.
__constant__ int table[8];
__constant__ int bias;
__device__ int tickets = 0;

__device__ int lookUp(int i) { return table[i & 7] + bias; }

__global__ void symbols(const int *in, int *out)
{
    out[atomicAdd(&tickets, 1)] = lookUp(in[3]);
}

__device__ int dot3(const int *a, const int *b) { return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]; }
__device__ int *middle(int *p) { return p + 1; }
__device__ int orElse(const int *p, int fallback) { return p ? *p : fallback; }
__device__ int last(const int grid[][2], int rows) { return grid[rows - 1][1]; }

__global__ void pointers(const int *__restrict__ in, int *out)
{
    __shared__ int near[blockSize + 2];
    int own[3] = {1, thread(), -2};
    for (int *p = near + thread(); p < near + blockSize + 2; p += blockSize)
        *p = in[p - near];
    __syncthreads();
    const int *late = nullptr;
    int sum = orElse(late, 5) + orElse(NULL, 6);
    if (id() % 2)
        late = &near[thread()];
    const int grid[2][2] = {{1, 2}, {3, in[id()]}};
    *middle(own) += orElse(late, 0);
    out[id()] = sum + dot3(in + id(), own) + dot3(near + thread(), in) + dot3(own, own) + last(grid, 2);
    *middle(out + id() - 1) += 2 [own];
}

template <typename T> __device__ void exchange(T &a, T &b) { T old = a; a = b; b = old; }

__global__ void ping_pong(const int *in, int *out)
{
    __shared__ int even[blockSize], odd[blockSize];
    int *from = even, *to = odd;
    int *both[] = {even, odd};
    from[thread()] = in[id()];
    for (int step = 1; step < blockSize; step *= 2) {
        __syncthreads();
        to[thread()] = from[thread()] + (thread() >= step ? from[thread() - step] : 0);
        exchange(from, to);
    }
    __syncthreads();
    out[id()] = from[thread()] + 1000 * (both[1] == from);
}

__device__ void addTo(int &target, const int &amount) { target += amount; target += amount; }
__device__ const int &larger(const int &a, const int &b) { return a > b ? a : b; }
__device__ int &at(int (&row)[4], int i) { return row[i & 3]; }

__global__ void references(const int *in, int *out)
{
    __shared__ int cells[blockSize];
    int a = in[id()], b = 3, row[4] = {};
    int &cell = cells[thread()], &result = out[id()];
    cell = 1;
    addTo(cell, a);
    addTo(b, b); // the two are one
    addTo(result, a + 1);
    (a > 0 ? a : b) = 40;
    at(row, id()) = larger(a, b);
    exchange(row[0], cell);
    float f = 1.5f;
    reinterpret_cast<int &>(f) += 1 << 23;
    result += cell + row[0] * 3 + row[1] + larger(7, in[id()]) + f;
}

__device__ const int &counted(int &n) { return ++n; }
__device__ int2 &operator+=(int2 &a, int2 b) { a.x += b.x; return a = make_int2(a.x, a.y + b.y); }
__device__ int2 nextPair(int &n) { n++; return make_int2(n, 10); }

__global__ void results_as_places(const int *in, int *out)
{
    int x = in[id()], y = 0, n = 0, cells[2] = {1, 2};
    const int &stepped = ++x, &last = (y++, x), &given = counted(y);
    x += 9;
    y *= 3;
    int2 pairs[3] = {};
    pairs[n] += nextPair(n);
    pairs[n] = nextPair(n);
    unsigned small = 1;
    small -= fabsf(in[id()]);
    cells[--n - 1] += in[id()] * 1e9f;
    while (int left = n--)
        x += left;
    out[id()] = stepped + last + given + pairs[1].x * 100 + pairs[2].y * 1000 + small + cells[0] / 65536 + dim3(4).x + dim3(2, 3).z;
}

__global__ void puns(const int *in, float *out)
{
    __shared__ float values[blockSize];
    values[thread()] = in[id()];
    int *words = (int *)values;
    words[thread()] ^= INT_MIN;
    __syncthreads();
    float copy[2];
    memset(copy, 0, sizeof copy);
    memcpy(copy + 1, &values[31 - thread()], sizeof(float));
    out[id()] = values[thread()] + 100 * copy[1] + copy[0];
}

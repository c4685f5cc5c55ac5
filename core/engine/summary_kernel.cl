// The statistics of a run of numbers, in one pass. Each work-group writes a Part, and the host merges them.
//
// STORED is the numbers' type and VALUE the one that they are loaded as, which differs for half. The switches are
// IS_HALF, IS_FLOATING, HAS_DOUBLES, and HAS_LANE_MASK for when some lanes of a vector type do not count.

#pragma OPENCL FP_CONTRACT OFF

#if HAS_DOUBLES
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
typedef double Real;
Real plus(Real a, Real b) { return a + b; }
Real plusProduct(Real sum, Real a, Real b) { return fma(a, b, sum); }
Real fromWhole(ulong n) { return (double)n; }
#else
// The sum of two floats, which together have about 46 bits.
typedef float2 Real;
Real exactSum(float a, float b)
{
    const float sum = a + b;
    const float fromB = sum - a;
    return (Real)(sum, (a - (sum - fromB)) + (b - fromB));
}
Real plus(Real a, Real b)
{
    const Real high = exactSum(a.x, b.x);
    return exactSum(high.x, high.y + (a.y + b.y));
}
Real plusProduct(Real sum, Real a, Real b)
{
    const float product = a.x * b.x;
    return plus(sum, (Real)(product, fma(a.x, b.x, -product) + (a.x * b.y + a.y * b.x)));
}
Real fromWhole(ulong n)
{
    const ulong high = n & ~(~0UL >> 24 >> min(clz(n), 63UL)); // its first 24 bits
    return (Real)((float)high, (float)(n - high));
}
#endif

Real minus(VALUE a, VALUE b)
{
#if IS_FLOATING && !HAS_DOUBLES
    return exactSum(a, -b);
#else
#if HAS_DOUBLES
    if (IS_FLOATING || sizeof(VALUE) < 8)
        return (double)a - (double)b;
#endif
    return a < b ? -fromWhole((ulong)b - (ulong)a) : fromWhole((ulong)a - (ulong)b);
#endif
}

VALUE valueOf(STORED stored)
{
#if IS_HALF
    return vload_half(0, (const __private half*)&stored);
#else
    return stored;
#endif
}

// The sums are of distances from the pivot, which is one of the numbers. The host knows this layout.
typedef struct
{
    Real sum, squares;
    uint finite, nan, infinite, zero;
    VALUE low, high, pivot, unused;
} Part;

void addFinite(Part* part, VALUE value)
{
    const Real distance = minus(value, part->pivot);
    part->sum = plus(part->sum, distance);
    part->squares = plusProduct(part->squares, distance, distance);
#if IS_FLOATING
    part->low = fmin(part->low, value);
    part->high = fmax(part->high, value);
#else
    part->low = min(part->low, value);
    part->high = max(part->high, value);
#endif
    part->zero += value == 0 ? 1 : 0;
    ++part->finite;
}

void addAny(Part* part, VALUE value)
{
#if IS_FLOATING
    if (!isfinite(value)) {
        part->nan += isnan(value) ? 1 : 0;
        part->infinite += isnan(value) ? 0 : 1;
        return;
    }
#endif
    if (part->finite == 0)
        part->low = part->high = part->pivot = value;
    addFinite(part, value);
}

void merge(Part* part, const Part* other)
{
    part->nan += other->nan;
    part->infinite += other->infinite;
    part->zero += other->zero;
    if (other->finite == 0)
        return;
    if (part->finite == 0)
        part->low = part->high = part->pivot = other->pivot;
    const Real shift = minus(other->pivot, part->pivot);
    const Real sum = plusProduct(other->sum, fromWhole(other->finite), shift);
    part->sum = plus(part->sum, sum);
    part->squares = plusProduct(plus(part->squares, other->squares), shift, plus(sum, other->sum));
    part->low = other->low < part->low ? other->low : part->low;
    part->high = other->high > part->high ? other->high : part->high;
    part->finite += other->finite;
}

#define LANES (16 / (int)sizeof(STORED))
#define LOADS (sizeof(STORED) < 4 ? (int)sizeof(STORED) : 4) // in flight at once
#define COUNTS(wanted, lane) (!HAS_LANE_MASK || (((wanted) >> (lane)) & 1))

typedef union
{
    uint4 raw;
    STORED lanes[LANES];
} Vector;

// `first` is a multiple of 16, and so is the global size. Bit n of `wanted` is for each number whose index is n modulo 16.
__kernel void summarise(__global const uint4* data, ulong first, ulong count, uint wanted, __global Part* parts,
                        __local Part* shared)
{
    __global const uint4* vectors = data + first / LANES;
    const size_t end = count / LANES;
    const size_t stride = get_global_size(0);
    const uint ownWanted = wanted >> (get_global_id(0) * LANES % 16);
    Part part;
    part.sum = part.squares = (Real)(0);
    part.finite = part.nan = part.infinite = part.zero = 0;
    part.low = part.high = part.pivot = part.unused = 0;

    size_t i = get_global_id(0);
    for (; i + (LOADS - 1) * stride < end; i += LOADS * stride) {
        VALUE values[LOADS * LANES];
        VALUE nanIfNonFinite = 0;
#pragma unroll
        for (int load = 0; load < LOADS; ++load) {
            Vector vector;
            vector.raw = vectors[i + load * stride];
#pragma unroll
            for (int lane = 0; lane < LANES; ++lane) {
                values[load * LANES + lane] = valueOf(vector.lanes[lane]);
#if IS_FLOATING
                if (COUNTS(ownWanted, lane))
                    nanIfNonFinite = fma(values[load * LANES + lane], (VALUE)0, nanIfNonFinite);
#endif
            }
        }
        if (nanIfNonFinite == 0) {
            if (!HAS_LANE_MASK && part.finite == 0)
                part.low = part.high = part.pivot = values[0];
#pragma unroll
            for (int n = 0; n < LOADS * LANES; ++n) {
                if (!COUNTS(ownWanted, n % LANES))
                    continue;
                if (HAS_LANE_MASK && n < LANES && part.finite == 0)
                    part.low = part.high = part.pivot = values[n];
                addFinite(&part, values[n]);
            }
        } else {
#pragma unroll
            for (int n = 0; n < LOADS * LANES; ++n) {
                if (COUNTS(ownWanted, n % LANES))
                    addAny(&part, values[n]);
            }
        }
    }
    // What is left, of which the last vector may be partial.
    __global const STORED* numbers = (__global const STORED*)vectors;
    for (; i <= end; i += stride) {
        for (int lane = 0; lane < LANES; ++lane) {
            if ((ulong)i * LANES + lane < count && COUNTS(ownWanted, lane))
                addAny(&part, valueOf(numbers[i * LANES + lane]));
        }
    }

    const uint id = get_local_id(0);
    shared[id] = part;
    for (uint width = get_local_size(0) / 2; width > 0; width /= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (id < width) {
            Part own = shared[id];
            const Part other = shared[id + width];
            merge(&own, &other);
            shared[id] = own;
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    if (id == 0)
        parts[get_group_id(0)] = shared[0];
}

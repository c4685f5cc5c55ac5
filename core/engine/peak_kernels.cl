// Kiln defines the vector types: words, for reading, and one for each kind of arithmetic that the device has.

#define TIMES2(x) x x
#define TIMES32(x) TIMES2(TIMES2(TIMES2(TIMES2(TIMES2(x)))))

// Eight independent chains keep every pipeline full. They start from memory and their operand is an argument, so no
// compiler can fold them or merge their lanes, and each result depends on every step.
#define RATE(name, Scalar, Vector, STEP)                                                                        \
    kernel void name(global const Vector *seeds, global Vector *out, int turns, float term)                     \
    {                                                                                                           \
        const Vector b = (Scalar)term;                                                                          \
        seeds += (get_global_id(0) & 3) * 8;                                                                    \
        Vector x0 = seeds[0], x1 = seeds[1], x2 = seeds[2], x3 = seeds[3];                                      \
        Vector x4 = seeds[4], x5 = seeds[5], x6 = seeds[6], x7 = seeds[7];                                      \
        for (int turn = 0; turn < turns; ++turn) {                                                              \
            TIMES32(STEP(x0) STEP(x1) STEP(x2) STEP(x3) STEP(x4) STEP(x5) STEP(x6) STEP(x7))                    \
        }                                                                                                       \
        out += get_global_id(0) * 8;                                                                            \
        out[0] = x0, out[1] = x1, out[2] = x2, out[3] = x3, out[4] = x4, out[5] = x5, out[6] = x6, out[7] = x7; \
    }

// With a third register as an operand, an H200's doubles lose 8%.
#define LINEAR(x) x = x * b + b;
// Integers are associative, so a compiler could join two linear steps into one.
#define SQUARE(x) x = x * x + b;

RATE(rate_float, float, FLOATS, LINEAR)
RATE(rate_uint, uint, UINTS, SQUARE)
#ifdef DOUBLES
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
RATE(rate_double, double, DOUBLES, LINEAR)
#endif
#ifdef HALFS
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
RATE(rate_half, half, HALFS, LINEAR)
#endif

// No two words are equal, so memory that compresses gains nothing.
#define SCRAMBLE 2654435761u

kernel void scramble(global uint *words)
{
    words[get_global_id(0)] = (uint)get_global_id(0) * SCRAMBLE;
}

// Sums `loads` vectors that lie 2^shift apart. It writes only where the sum plus `fault` is wrong, so all of its traffic
// is reading.
kernel void read_all(global const WORDS *in, volatile global uint *wrong, uint loads, uint shift, uint fault)
{
    const uint id = get_global_id(0), span = 1u << shift, lanes = vec_step(WORDS);
    const uint first = (id >> shift << shift) * loads + (id & (span - 1));
    union { WORDS all; uint lane[vec_step(WORDS)]; } sum = {0};
    in += first;
    for (uint k = 0; k < loads; k += 8, in += 8 * span)
        sum.all += in[0] + in[span] + in[2 * span] + in[3 * span] + in[4 * span] + in[5 * span] + in[6 * span] + in[7 * span];
    uint total = fault;
    for (uint lane = 0; lane < lanes; ++lane)
        total += sum.lane[lane];
    const uint positions = first * loads + span * (loads / 2 * (loads - 1));
    if (total != (positions * lanes * lanes + loads * (lanes / 2 * (lanes - 1))) * SCRAMBLE)
        atomic_inc(wrong);
}

kernel void nothing(global uint *unused) {}

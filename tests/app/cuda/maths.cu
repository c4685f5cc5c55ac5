#include "common.cuh"

// Each thread tries one function.
#define CASES(f, x, y)                                                                                                 \
    sqrt##f(x), rsqrt##f(x), cbrt##f(y), rcbrt##f(x), exp##f(y), exp2##f(y), exp10##f(x), expm1##f(y), log##f(x),      \
    log2##f(x), log10##f(x), log1p##f(x), logb##f(y), sin##f(y), cos##f(y), tan##f(y), sinpi##f(x), cospi##f(x),       \
    asin##f(x / 4), acos##f(x / 4), atan##f(y), atan2##f(y, x), sinh##f(y), cosh##f(y), tanh##f(y), asinh##f(y),       \
    acosh##f(x + 1), atanh##f(x / 4), pow##f(x, y), hypot##f(x, y), rhypot##f(x, y), erf##f(y), erfc##f(x),            \
    tgamma##f(x), lgamma##f(x + 3), normcdf##f(y), norm3d##f(x, y, 2), fabs##f(y), floor##f(y), ceil##f(y),            \
    trunc##f(y), round##f(y), rint##f(y), nearbyint##f(y), fmod##f(y, x), remainder##f(y, x), fdim##f(x, y),           \
    fmin##f(x, y), fmax##f(x, y), copysign##f(x, y), fma##f(x, y, 3), ldexp##f(x, 3), scalbn##f(y, -2), nextafter##f(x, y)

__global__ void float_maths(const int *in, float *out)
{
    const float x = 0.8f + (id() / 64) * 1.4f, y = in[0] / 15.6f + (id() / 64) * 6;
    const float all[64] = {CASES(f, x, y), (float)ilogbf(y), (float)lroundf(y), (float)lrintf(y), pow(y, 3), abs(y), min(x, y)};
    out[id()] = all[id() % 64];
}

__global__ void double_maths(const int *in, double *out)
{
    const double x = 0.8 + (id() / 64) * 1.4, y = in[0] / 15.6 + (id() / 64) * 6;
    const double all[64] = {CASES(, x, y), sqrt(id()), pow(2, y), max(x, 1.5f), std::exp(x), M_PI};
    out[id()] = all[id() % 64];
}

__global__ void outputs_by_pointer(const int *in, float *out)
{
    __shared__ float sines[blockSize];
    float2 v;
    float whole;
    int exponent;
    sincosf(in[id()] * 0.01f, &v.x, &v.y);
    sincospif(0.125f, &sines[thread()], &out[id()]);
    out[id()] += 3 + v.x + v.y + sines[thread()] + frexpf(id() + 1, &exponent);
    out[id()] += modff(in[id()] / 8.0f, &whole) / 2;
    out[id()] += fabsf(whole) + exponent;
}

__global__ void fast_maths(const int *in, float *out)
{
    const float x = 1 + in[id()] / 100.0f;
    float s, c;
    __sincosf(x, &s, &c);
    out[id()] = __expf(x) + __logf(x) + __sinf(x) + __cosf(x) + __powf(x, 2) + __fdividef(1, x) + __saturatef(x) + s + c;
}

// These agree to the last bit.
__global__ void exact_division(const int *in, int *out)
{
    const float x = 1.7f * (id() + 1);
    out[id()] = __float_as_int(in[id()] / x) ^ __float_as_int(sqrtf(x)) ^ __float_as_int(__fmaf_rn(x, x, 0.1f));
}

__global__ void infinities(const int *in, int *out)
{
    const float zero = in[0] - in[0], values[] = {INFINITY, -INFINITY, NAN, 1 / zero, zero / zero, -zero, FLT_MAX, FLT_MIN / 4};
    const float x = values[id() % 8];
    out[id()] = isinf(x) + 2 * isnan(x) + 4 * isfinite(x) + (id() % 8 == 2 || id() % 8 == 4 ? 0 : 8 * signbit(x)) + 16 * (x > 0)
              + 32 * (fmaxf(x, 1) == 1) + 64 * (min(x, 1.0f) == 1) + 128 * (x == HUGE_VAL) + 256 * (int)__saturatef(x);
}

__global__ void conversions(const int *in, long long *out)
{
    const float x = in[id()] * 0.5f, huge = in[id()] * 1e9f;
    const int all[] = {(int)x, (int)huge, (int)((unsigned)x >> 1), __float2int_rn(x), __float2int_ru(x), __float2int_rd(x),
                       __double2hiint(x), __float_as_int(__int2float_rz(in[id()] * 12345677))};
    out[id()] = all[id() % 8] + (long long)(huge * 4.0) + __double2loint(__hiloint2double(1, in[id()]));
}

__global__ void bits(const int *in, unsigned *out)
{
    const unsigned x = in[id()] * 0x01234567u, y = in[id() + 1] * 977;
    const unsigned long long z = (unsigned long long)y << 20;
    const unsigned all[] = {(unsigned)__clz(x & 0xffff), (unsigned)__clzll(z), (unsigned)__popc(x), (unsigned)__popcll(z), (unsigned)__ffs(x << 3),
                            (unsigned)__ffsll(z), __brev(x), (unsigned)(__brevll(z) >> 16), __umulhi(x, y), (unsigned)__mulhi(x, y),
                            (unsigned)__umul64hi(z, z), __umul24(x, y), (unsigned)__mul24(x, y), __byte_perm(x, y, 0x7250),
                            __sad(x, y, 1) + __usad(x, y, 2) + __uhadd(x, y) + __rhadd(x, y), __funnelshift_l(x, y, id()) ^ __funnelshift_rc(x, y, id())};
    out[id()] = all[id() % 16] + __clz(0) + __ffs(0) + __ldg(in + 2);
}

constexpr __host__ __device__ int bitsOf(int n) { return n > 1 ? 1 + bitsOf(n / 2) : 0; }

__global__ void inverses(const int *in, double *out)
{
    constexpr int eight = bitsOf(256);
    const double x = in[id()] / 50.5, tiny = ldexp(1.0, -eight * (id() + 1) / 2);
    const double all[] = {erfinv(x), erfinv(x * tiny), erfcinv(1 + x), erfcinv(tiny), normcdfinv(0.5 + x / 2), normcdfinv(tiny)};
    out[id()] = all[id() % 6];
}

__global__ void float_inverses(const int *in, float *out)
{
    const float x = in[id()] / 50.5f, tiny = ldexpf(1, -id() / 2 - 1);
    const float all[] = {erfinvf(x), erfinvf(x * tiny), erfcinvf(1 + x), erfcinvf(tiny), normcdfinvf(0.5f + x / 2), normcdfinvf(tiny)};
    out[id()] = all[id() % 6];
}

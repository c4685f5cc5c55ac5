// __half and __nv_bfloat16. Both are structs of their bits, so no device needs cl_khr_fp16. They compute in float, which
// has more than twice their digits: a sum, product, quotient or root that is rounded again is still correctly rounded.

#define __CUDA_FP16_H__

#ifdef KILN_PTX
KILN_OWN float kiln_from_half(unsigned short bits) { float x; asm("cvt.f32.f16 %0, %1;" : "=f"(x) : "h"(bits)); return x; }
KILN_OWN unsigned short kiln_to_half(float x) { unsigned short bits; asm("cvt.rn.f16.f32 %0, %1;" : "=h"(bits) : "f"(x)); return bits; }
#else
KILN_OWN float kiln_from_half(unsigned short bits)
{
    const unsigned size = bits & 0x7fff;
    const unsigned wide = size < 0x400 ? __float_as_uint(size * 0x1p-24f) : (size << 13) + (size < 0x7c00 ? 0x38000000 : 0x70000000);
    return __uint_as_float(size > 0x7c00 ? 0x7fffffff : wide | (bits & 0x8000u) << 16);
}
KILN_OWN unsigned short kiln_to_half(float x)
{
    const unsigned size = __float_as_uint(x) & 0x7fffffff;
    // Next to 0.5, floats are as far apart as subnormal halves.
    const unsigned bits = size < 0x38800000 ? __float_as_uint(__uint_as_float(size) + 0.5f) - 0x3f000000
                                            : min((size - 0x38000000 + 0xfff + (size >> 13 & 1)) >> 13, 0x7c00u);
    return size > 0x7f800000 ? 0x7fff : bits | (__float_as_uint(x) >> 16 & 0x8000);
}
#endif
KILN_OWN float kiln_from_bfloat16(unsigned short bits) { return __uint_as_float((unsigned)bits << 16); }
KILN_OWN unsigned short kiln_to_bfloat16(float x)
{
    const unsigned bits = __float_as_uint(x);
    return x != x ? 0x7fff : (bits + 0x7fff + (bits >> 16 & 1)) >> 16;
}

// Of the two floats around an exact value, the one that is odd rounds again as the exact value would.
KILN_OWN float kiln_odd(float rounded, bool isAbove, bool isBelow)
{
    const unsigned bits = __float_as_uint(rounded);
    const bool isInexact = (isAbove || isBelow) && isfinite(rounded);
    return __uint_as_float(isInexact ? (bits - (isBelow != signbit(rounded))) | 1 : bits);
}
template <typename T> KILN_OWN float kiln_float(T x)
{
    if constexpr (std::is_same_v<T, float> || sizeof(T) < 4) {
        return x;
    } else {
        const float rounded = x;
        return kiln_odd(rounded, x > (T)rounded, x < (T)rounded);
    }
}
KILN_OWN float kiln_fused(float a, float b, float c)
{
    const float product = a * b, sum = fmaf(a, b, c), part = sum - product, error = (product - (sum - part)) + (c - part);
    return kiln_odd(sum, error > 0, error < 0);
}

#define KILN_TYPES(H, H2, name)                                                                                        \
    struct __align__(2) H##_raw { unsigned short x; };                                                                 \
    struct __align__(4) H2##_raw { unsigned short x, y; };                                                             \
    struct __align__(2) H {                                                                                            \
        unsigned short bits;                                                                                           \
        H() = default;                                                                                                 \
        __host__ __device__ constexpr H(H##_raw raw) : bits(raw.x) {}                                                  \
        template <typename T, typename = std::enable_if_t<std::is_arithmetic_v<T>>>                                    \
        __host__ __device__ H(T x) : bits(kiln_to_##name(kiln_float(x))) {}                                            \
        __host__ __device__ operator float() const { return kiln_from_##name(bits); }                                  \
        __host__ __device__ operator H##_raw() const { return {bits}; }                                                \
    };                                                                                                                 \
    struct __align__(4) H2 {                                                                                           \
        H x, y;                                                                                                        \
        H2() = default;                                                                                                \
        __host__ __device__ constexpr H2(H x, H y) : x(x), y(y) {}                                                     \
        __host__ __device__ constexpr H2(H2##_raw raw) : x(H##_raw{raw.x}), y(H##_raw{raw.y}) {}                       \
        __host__ __device__ operator H2##_raw() const { return {x.bits, y.bits}; }                                     \
    };
KILN_TYPES(__half, __half2, half)
KILN_TYPES(__nv_bfloat16, __nv_bfloat162, bfloat16)
typedef __half half, __nv_half, nv_half;
typedef __half2 half2, __nv_half2, nv_half2;
typedef __nv_bfloat16 nv_bfloat16;
typedef __nv_bfloat162 nv_bfloat162;

// `way` is 1 to round up, -1 to round down and 0 to round towards zero.
template <typename H> KILN_OWN H kiln_directed(float x, int way)
{
    H near = x;
    const bool isOutward = way == (signbit(x) ? -1 : 1);
    const float size = fabs((float)near);
    near.bits += isOutward ? size < fabs(x) : -(size > fabs(x));
    return near;
}

#define KILN_FROM(H, function, T)                                                                                      \
    KILN_OWN H function##_rn(T x) { return x; }                                                                        \
    KILN_OWN H function##_rz(T x) { return kiln_directed<H>(kiln_float(x), 0); }                                       \
    KILN_OWN H function##_ru(T x) { return kiln_directed<H>(kiln_float(x), 1); }                                       \
    KILN_OWN H function##_rd(T x) { return kiln_directed<H>(kiln_float(x), -1); }
#define KILN_WITH_INTEGER(H, name, integer, T, whole)                                                                  \
    KILN_FROM(H, __##integer##2##name, T)                                                                              \
    KILN_OWN T __##name##2##integer##_rn(H h) { const float x = rintf(h); return whole; }                              \
    KILN_OWN T __##name##2##integer##_rz(H h) { const float x = h; return whole; }                                     \
    KILN_OWN T __##name##2##integer##_ru(H h) { const float x = ceilf(h); return whole; }                              \
    KILN_OWN T __##name##2##integer##_rd(H h) { const float x = floorf(h); return whole; }
#define KILN_CONVERSIONS(H, H2, name)                                                                                  \
    KILN_FROM(H, __float2##name, float)                                                                                \
    KILN_WITH_INTEGER(H, name, int, int, x) KILN_WITH_INTEGER(H, name, uint, unsigned, x)                              \
    KILN_WITH_INTEGER(H, name, ll, long long, x) KILN_WITH_INTEGER(H, name, ull, unsigned long long, x)                \
    KILN_WITH_INTEGER(H, name, short, short, min(max((int)x, -32768), 32767))                                          \
    KILN_WITH_INTEGER(H, name, ushort, unsigned short, min((unsigned)x, 65535u))                                       \
    __host__ KILN_OWN H __float2##name(float x) { return x; }                                                          \
    __host__ KILN_OWN H __double2##name(double x) { return x; }                                                        \
    __host__ KILN_OWN float __##name##2float(H h) { return h; }                                                        \
    KILN_OWN short __##name##_as_short(H h) { return h.bits; }                                                         \
    KILN_OWN unsigned short __##name##_as_ushort(H h) { return h.bits; }                                               \
    KILN_OWN H __short_as_##name(short bits) { return H##_raw{(unsigned short)bits}; }                                 \
    KILN_OWN H __ushort_as_##name(unsigned short bits) { return H##_raw{bits}; }                                       \
    KILN_OWN H2 make_##name##2(H x, H y) { return {x, y}; }                                                            \
    KILN_OWN H2 __halves2##name##2(H x, H y) { return {x, y}; }                                                        \
    KILN_OWN H2 __##name##2##name##2(H h) { return {h, h}; }                                                           \
    KILN_OWN H2 __float2##name##2_rn(float x) { return {x, x}; }                                                       \
    KILN_OWN H2 __floats2##name##2_rn(float x, float y) { return {x, y}; }                                             \
    KILN_OWN H2 __float22##name##2_rn(float2 v) { return {v.x, v.y}; }                                                 \
    KILN_OWN float2 __##name##22float2(H2 v) { return {v.x, v.y}; }                                                    \
    KILN_OWN float __low2float(H2 v) { return v.x; }                                                                   \
    KILN_OWN float __high2float(H2 v) { return v.y; }                                                                  \
    KILN_OWN H __low2##name(H2 v) { return v.x; }                                                                      \
    KILN_OWN H __high2##name(H2 v) { return v.y; }                                                                     \
    KILN_OWN H2 __low2##name##2(H2 v) { return {v.x, v.x}; }                                                           \
    KILN_OWN H2 __high2##name##2(H2 v) { return {v.y, v.y}; }                                                          \
    KILN_OWN H2 __lows2##name##2(H2 a, H2 b) { return {a.x, b.x}; }                                                    \
    KILN_OWN H2 __highs2##name##2(H2 a, H2 b) { return {a.y, b.y}; }                                                   \
    KILN_OWN H2 __lowhigh2highlow(H2 v) { return {v.y, v.x}; }

#define KILN_BINARY(H, H2, name, tail, result)                                                                         \
    KILN_OWN H __h##name##tail(H first, H second) { const float a = first, b = second; return result; }                \
    KILN_OWN H2 __h##name##2##tail(H2 a, H2 b) { return {__h##name##tail(a.x, b.x), __h##name##tail(a.y, b.y)}; }
#define KILN_OPERATOR(H, H2, name, sign)                                                                               \
    KILN_BINARY(H, H2, name, , a sign b) KILN_BINARY(H, H2, name, _rn, a sign b)                                       \
    KILN_BINARY(H, H2, name, _sat, __saturatef(a sign b))                                                              \
    KILN_OWN H operator sign(H a, H b) { return __h##name(a, b); }                                                     \
    KILN_OWN H2 operator sign(H2 a, H2 b) { return __h##name##2(a, b); }                                               \
    KILN_OWN H &operator sign##=(H &a, H b) { a = a sign b; return a; }                                                \
    KILN_OWN H2 &operator sign##=(H2 &a, H2 b) { a = a sign b; return a; }
#define KILN_FMA(H, H2, tail, result)                                                                                  \
    KILN_OWN H __hfma##tail(H a, H b, H c) { const float x = kiln_fused(a, b, c); return result; }                     \
    KILN_OWN H2 __hfma2##tail(H2 a, H2 b, H2 c) { return {__hfma##tail(a.x, b.x, c.x), __hfma##tail(a.y, b.y, c.y)}; }
#define KILN_TEST(H, H2, name, tail, result)                                                                           \
    KILN_OWN bool __h##name##tail(H first, H second) { const float a = first, b = second; return result; }             \
    KILN_OWN bool __hb##name##tail##2(H2 a, H2 b) { return __h##name##tail(a.x, b.x) && __h##name##tail(a.y, b.y); }   \
    KILN_OWN H2 __h##name##tail##2(H2 a, H2 b) { return {__h##name##tail(a.x, b.x), __h##name##tail(a.y, b.y)}; }
#define KILN_COMPARISON(H, H2, name, sign)                                                                             \
    KILN_TEST(H, H2, name, , a == a && b == b && a sign b) KILN_TEST(H, H2, name, u, a != a || b != b || a sign b)     \
    KILN_OWN bool operator sign(H a, H b) { return (float)a sign (float)b; }                                           \
    KILN_OWN bool operator sign(H2 a, H2 b) { return a.x sign b.x && a.y sign b.y; }
#define KILN_FUNCTION(H, H2, name, result)                                                                             \
    KILN_OWN H h##name(H h) { const float x = h; return result; }                                                      \
    KILN_OWN H2 h2##name(H2 v) { return {h##name(v.x), h##name(v.y)}; }
#define KILN_PLAIN(H, H2, name) KILN_FUNCTION(H, H2, name, name##f(x))
#define KILN_SHUFFLED(H, H2, name, Lane)                                                                               \
    KILN_OWN H name(unsigned mask, H h, Lane by, int width = 32) { return H##_raw{(unsigned short)name(mask, +h.bits, by, width)}; } \
    KILN_OWN H2 name(unsigned mask, H2 v, Lane by, int width = 32)                                                     \
    {                                                                                                                  \
        const unsigned both = name(mask, (unsigned)v.y.bits << 16 | v.x.bits, by, width);                              \
        return H2##_raw{(unsigned short)both, (unsigned short)(both >> 16)};                                           \
    }

// OpenCL has no atomics on 16 bits, so these swap the word around them.
template <typename Change> KILN_OWN unsigned short kiln_change(unsigned short *address, Change change)
{
    const unsigned shift = (size_t)address & 2 ? 16 : 0;
    unsigned *word = (unsigned *)(address - shift / 16), old = 0, assumed;
    do {
        assumed = old;
        old = atomicCAS(word, assumed, (assumed & ~(0xffffu << shift)) | (unsigned)change((unsigned short)(assumed >> shift)) << shift);
    } while (old != assumed);
    return old >> shift;
}

#define KILN_ARITHMETIC(H, H2)                                                                                         \
    KILN_OPERATOR(H, H2, add, +) KILN_OPERATOR(H, H2, sub, -) KILN_OPERATOR(H, H2, mul, *) KILN_OPERATOR(H, H2, div, /) \
    KILN_OWN H2 __h2div(H2 a, H2 b) { return a / b; }                                                                  \
    KILN_FMA(H, H2, , x) KILN_FMA(H, H2, _sat, __saturatef(x)) KILN_FMA(H, H2, _relu, x <= 0 ? 0.0f : x)               \
    KILN_BINARY(H, H2, max, , a == b ? (signbit(a) ? b : a) : fmaxf(a, b))                                             \
    KILN_BINARY(H, H2, min, , a == b ? (signbit(a) ? a : b) : fminf(a, b))                                             \
    KILN_BINARY(H, H2, max, _nan, a != a || b != b ? a + b : (float)__hmax(first, second))                             \
    KILN_BINARY(H, H2, min, _nan, a != a || b != b ? a + b : (float)__hmin(first, second))                             \
    KILN_COMPARISON(H, H2, eq, ==) KILN_COMPARISON(H, H2, ne, !=) KILN_COMPARISON(H, H2, lt, <)                        \
    KILN_COMPARISON(H, H2, le, <=) KILN_COMPARISON(H, H2, gt, >) KILN_COMPARISON(H, H2, ge, >=)                        \
    KILN_OWN H __hneg(H h) { return -(float)h; }                                                                       \
    KILN_OWN H __habs(H h) { return fabsf(h); }                                                                        \
    KILN_OWN H2 __hneg2(H2 v) { return {__hneg(v.x), __hneg(v.y)}; }                                                   \
    KILN_OWN H2 __habs2(H2 v) { return {__habs(v.x), __habs(v.y)}; }                                                   \
    KILN_OWN H operator-(H h) { return __hneg(h); }                                                                    \
    KILN_OWN H2 operator-(H2 v) { return __hneg2(v); }                                                                 \
    KILN_OWN H operator+(H h) { return h; }                                                                            \
    KILN_OWN H2 operator+(H2 v) { return v; }                                                                          \
    KILN_OWN H &operator++(H &h) { return h += 1.0f; }                                                                 \
    KILN_OWN H &operator--(H &h) { return h -= 1.0f; }                                                                 \
    KILN_OWN H operator++(H &h, int) { const H old = h; ++h; return old; }                                             \
    KILN_OWN H operator--(H &h, int) { const H old = h; --h; return old; }                                             \
    KILN_OWN bool __hisnan(H h) { return isnan((float)h); }                                                            \
    KILN_OWN H2 __hisnan2(H2 v) { return {__hisnan(v.x), __hisnan(v.y)}; }                                             \
    KILN_OWN int __hisinf(H h) { return isinf((float)h) ? (h.bits >> 15 ? -1 : 1) : 0; }                               \
    KILN_PLAIN(H, H2, sqrt) KILN_PLAIN(H, H2, rsqrt) KILN_PLAIN(H, H2, exp) KILN_PLAIN(H, H2, exp2)                    \
    KILN_PLAIN(H, H2, exp10) KILN_PLAIN(H, H2, log) KILN_PLAIN(H, H2, log2) KILN_PLAIN(H, H2, log10)                   \
    KILN_PLAIN(H, H2, sin) KILN_PLAIN(H, H2, cos) KILN_PLAIN(H, H2, tanh) KILN_PLAIN(H, H2, ceil)                      \
    KILN_PLAIN(H, H2, floor) KILN_PLAIN(H, H2, rint) KILN_PLAIN(H, H2, trunc) KILN_FUNCTION(H, H2, rcp, 1 / x)         \
    KILN_SHUFFLED(H, H2, __shfl_sync, int) KILN_SHUFFLED(H, H2, __shfl_xor_sync, int)                                  \
    KILN_SHUFFLED(H, H2, __shfl_up_sync, unsigned) KILN_SHUFFLED(H, H2, __shfl_down_sync, unsigned)                    \
    KILN_OWN H atomicAdd(H *address, H value)                                                                          \
    {                                                                                                                  \
        return H##_raw{kiln_change(&address->bits, [value](unsigned short old) { return (H(H##_raw{old}) + value).bits; })}; \
    }                                                                                                                  \
    KILN_OWN H2 atomicAdd(H2 *address, H2 v) { return {atomicAdd(&address->x, v.x), atomicAdd(&address->y, v.y)}; }

KILN_CONVERSIONS(__half, __half2, half)
KILN_CONVERSIONS(__nv_bfloat16, __nv_bfloat162, bfloat16)
KILN_ARITHMETIC(__half, __half2)
KILN_ARITHMETIC(__nv_bfloat16, __nv_bfloat162)

#define CUDART_ZERO_FP16 __ushort_as_half(0)
#define CUDART_ONE_FP16 __ushort_as_half(0x3c00)
#define CUDART_INF_FP16 __ushort_as_half(0x7c00)
#define CUDART_NAN_FP16 __ushort_as_half(0x7fff)
#define CUDART_MAX_NORMAL_FP16 __ushort_as_half(0x7bff)
#define CUDART_ZERO_BF16 __ushort_as_bfloat16(0)
#define CUDART_ONE_BF16 __ushort_as_bfloat16(0x3f80)
#define CUDART_INF_BF16 __ushort_as_bfloat16(0x7f80)
#define CUDART_NAN_BF16 __ushort_as_bfloat16(0x7fff)
#define CUDART_MAX_NORMAL_BF16 __ushort_as_bfloat16(0x7f7f)

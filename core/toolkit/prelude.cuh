// What Kiln knows of CUDA. A function with KILN_AS becomes that OpenCL C text, with $0 for its first argument, and each
// argument stands in it once. A function with a body is translated as the user's are. All else is refused as undeclared.
// The standard headers come last: their functions must find the device's overloads declared already.
//
// KILN_NVIDIA says that the driver takes inline PTX, and KILN_PTX that Check need not see what it does.
// A KILN_AS that starts with @ is a case in the translator.

#include <stddef.h>

#define __CUDACC__ 1
#define __NVCC__ 1
#define __CUDACC_VER_MAJOR__ 12
#define __CUDACC_VER_MINOR__ 0
#define __CUDACC_VER_BUILD__ 0
#define __CUDA_ARCH_LIST__ 700
#define __CUDA_RUNTIME_H__
#define __CUDA_RUNTIME_API_H__
#define __VECTOR_TYPES_H__
#define CUDA_VERSION 12000
#define CUDART_VERSION 12000
#define CUBLAS_VER_MAJOR 12
#define CUBLAS_VERSION 120001
#define CUB_VERSION 200001
#define THRUST_VERSION 200001
#define __global__ __attribute__((global))
#define __device__ __attribute__((device))
#define __host__ __attribute__((host))
#define __shared__ __attribute__((shared))
#define __constant__ __attribute__((constant))
#define __managed__ __attribute__((device))
#define __forceinline__ inline
#define __launch_bounds__(...)
#define __grid_constant__
#define __align__(bytes) __attribute__((aligned(bytes)))

#define KILN_AS(text) __device__ __attribute__((annotate(text)))
#define KILN_OWN __device__ inline
#define __builtin_assume_aligned(pointer, ...) ((void *)(pointer))

// Enough of the runtime's API to read the head of a host function and a launch.
typedef enum cudaError { cudaSuccess } cudaError_t;
typedef enum cudaDataType_t { CUDA_R_32F, CUDA_R_64F, CUDA_R_16F, CUDA_R_16BF = 14 } cudaDataType;
typedef struct CUstream_st *cudaStream_t;
typedef struct CUevent_st *cudaEvent_t;
typedef struct cudaArray *cudaArray_t;
struct cudaExtent { size_t width, height, depth; };
struct cudaPos { size_t x, y, z; };

#define CUDART_INF_F INFINITY
#define CUDART_INF HUGE_VAL
#define CUDART_NAN_F NAN
#define CUDART_NAN __builtin_nan("")
#define CUDART_PI_F 3.141592654f
#define CUDART_PI 3.1415926535897931

// Vectors. One is OpenCL's own where the size and the alignment agree, and otherwise stays a struct.
#define KILN_MAKE __host__ KILN_AS("@make") constexpr
#define KILN_STRUCTS(name, T)                                                                                          \
    struct name##1 { T x; };                                                                                           \
    struct name##3 { T x, y, z; };                                                                                     \
    KILN_MAKE name##1 make_##name##1(T x) { return {x}; }                                                              \
    KILN_MAKE name##2 make_##name##2(T x, T y) { return {x, y}; }                                                      \
    KILN_MAKE name##3 make_##name##3(T x, T y, T z) { return {x, y, z}; }                                              \
    KILN_MAKE name##4 make_##name##4(T x, T y, T z, T w) { return {x, y, z, w}; }
#define KILN_NATIVE(opencl, bytes) __attribute__((annotate(opencl), aligned(bytes)))
#define KILN_VECTORS(name, T)                                                                                          \
    struct KILN_NATIVE(#name "2", 2 * sizeof(T)) name##2 { T x, y; };                                                  \
    struct KILN_NATIVE(#name "4", 4 * sizeof(T)) name##4 { T x, y, z, w; };                                            \
    KILN_STRUCTS(name, T)
#define KILN_WIDE_VECTORS(name, T, opencl)                                                                             \
    struct KILN_NATIVE(opencl, 16) name##2 { T x, y; };                                                                \
    struct __align__(16) name##4 { T x, y, z, w; };                                                                    \
    KILN_STRUCTS(name, T)
KILN_VECTORS(char, signed char)
KILN_VECTORS(uchar, unsigned char)
KILN_VECTORS(short, short)
KILN_VECTORS(ushort, unsigned short)
KILN_VECTORS(int, int)
KILN_VECTORS(uint, unsigned)
KILN_VECTORS(float, float)
KILN_WIDE_VECTORS(long, long, "long2")
KILN_WIDE_VECTORS(ulong, unsigned long, "ulong2")
KILN_WIDE_VECTORS(longlong, long long, "long2")
KILN_WIDE_VECTORS(ulonglong, unsigned long long, "ulong2")
KILN_WIDE_VECTORS(double, double, "double2")

// Threads and blocks
struct dim3 {
    unsigned x, y, z;
    __host__ __device__ constexpr dim3(unsigned x = 1, unsigned y = 1, unsigned z = 1) : x(x), y(y), z(z) {}
    __host__ __device__ constexpr dim3(uint3 v) : x(v.x), y(v.y), z(v.z) {}
    __host__ __device__ constexpr operator uint3() const { return {x, y, z}; }
};
extern const __device__ __attribute__((annotate("get_local_id"))) uint3 threadIdx;
extern const __device__ __attribute__((annotate("get_group_id"))) uint3 blockIdx;
extern const __device__ __attribute__((annotate("get_local_size"))) dim3 blockDim;
extern const __device__ __attribute__((annotate("get_num_groups"))) dim3 gridDim;
extern "C" int cudaConfigureCall(dim3, dim3, size_t = 0, void * = 0); // which <<< >>> needs
extern "C" int __cudaPushCallConfiguration(dim3, dim3, size_t = 0, void * = 0);

#define __syncthreads kiln_syncthreads // clang has one of its own
KILN_AS("@barrier") void __syncthreads();
KILN_AS("mem_fence(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)") void __threadfence_block();
// OpenCL C 1.2 has fences only for a work-group. Check knows that one, and the hardware needs the other.
#ifdef KILN_NVIDIA
KILN_OWN void __threadfence() { __threadfence_block(); asm volatile("membar.gl;" ::: "memory"); }
KILN_OWN void __threadfence_system() { __threadfence_block(); asm volatile("membar.sys;" ::: "memory"); }
KILN_OWN long long clock64() { long long now; asm volatile("mov.u64 %0, %%clock64;" : "=l"(now) :: "memory"); return now; }
KILN_OWN long clock() { unsigned now; asm volatile("mov.u32 %0, %%clock;" : "=r"(now) :: "memory"); return now; }
#else
KILN_AS("(mem_fence(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE), __sync_synchronize())") void __threadfence();
KILN_OWN void __threadfence_system() { __threadfence(); }
KILN_AS("@clock") long long clock64();
KILN_OWN long clock() { return (unsigned)clock64(); }
#endif
KILN_OWN void __nanosleep(unsigned) {}
KILN_AS("@printf") int printf(const char *, ...);
KILN_AS("@assert") void __assert_fail(const char *, const char *, unsigned, const char *);
KILN_AS("@report") void kiln_fail(const char *); // the thread goes on
KILN_AS("@trap") void __trap();

// Profile and the debugger cannot follow assembly, so their copies of the program do without.
KILN_AS("@instrumented") bool kiln_is_instrumented();

KILN_OWN void *memcpy(void *to, const void *from, size_t bytes)
{
    for (size_t i = 0; i < bytes; i++)
        ((char *)to)[i] = ((const char *)from)[i];
    return to;
}
KILN_OWN void *memset(void *to, int value, size_t bytes)
{
    for (size_t i = 0; i < bytes; i++)
        ((char *)to)[i] = value;
    return to;
}

// Mathematics
template <bool, typename T> struct kiln_if {};
template <typename T> struct kiln_if<true, T> { typedef T type; };
#define KILN_FOR_INTEGERS(Result) template <typename A> KILN_OWN typename kiln_if<__is_integral(A), Result>::type
#define KILN_MATH1(name, text)                                                                                         \
    KILN_AS(text) float name##f(float);                                                                                \
    KILN_AS(text) float name(float);                                                                                   \
    KILN_AS(text) double name(double);                                                                                 \
    KILN_FOR_INTEGERS(double) name(A x) { return name((double)x); }                                                    \
    namespace std { using ::name, ::name##f; }
#define KILN_MATH2(name, text)                                                                                         \
    KILN_AS(text) float name##f(float, float);                                                                         \
    KILN_AS(text) float name(float, float);                                                                            \
    KILN_AS(text) double name(double, double);                                                                         \
    namespace std { using ::name, ::name##f; }
#define KILN_SAME1(name) KILN_MATH1(name, #name "($0)")
#define KILN_SAME2(name) KILN_MATH2(name, #name "($0, $1)")
KILN_SAME1(acos) KILN_SAME1(acosh) KILN_SAME1(asin) KILN_SAME1(asinh) KILN_SAME1(atan) KILN_SAME1(atanh)
KILN_SAME1(cbrt) KILN_SAME1(ceil) KILN_SAME1(cos) KILN_SAME1(cosh) KILN_SAME1(cospi) KILN_SAME1(erf) KILN_SAME1(erfc)
KILN_SAME1(exp) KILN_SAME1(exp2) KILN_SAME1(exp10) KILN_SAME1(expm1) KILN_SAME1(fabs) KILN_SAME1(floor)
KILN_SAME1(lgamma) KILN_SAME1(log) KILN_SAME1(log2) KILN_SAME1(log10) KILN_SAME1(log1p) KILN_SAME1(logb)
KILN_SAME1(rint) KILN_SAME1(round) KILN_SAME1(rsqrt) KILN_SAME1(sin) KILN_SAME1(sinh) KILN_SAME1(sinpi)
KILN_SAME1(sqrt) KILN_SAME1(tan) KILN_SAME1(tanh) KILN_SAME1(tgamma) KILN_SAME1(trunc)
KILN_MATH1(nearbyint, "rint($0)") KILN_MATH1(rcbrt, "(1 / cbrt($0))")
KILN_SAME2(atan2) KILN_SAME2(copysign) KILN_SAME2(fdim) KILN_SAME2(fmax) KILN_SAME2(fmin) KILN_SAME2(fmod)
KILN_SAME2(hypot) KILN_SAME2(nextafter) KILN_SAME2(pow) KILN_SAME2(remainder)

#define KILN_REAL(T, f)                                                                                                \
    KILN_AS("fma($0, $1, $2)") T fma##f(T, T, T);                                                                      \
    KILN_AS("ldexp($0, $1)") T ldexp##f(T, int);                                                                       \
    KILN_AS("ldexp($0, $1)") T scalbn##f(T, int);                                                                      \
    KILN_AS("frexp($0, $1)") T frexp##f(T, int *);                                                                     \
    KILN_AS("modf($0, $1)") T modf##f(T, T *);                                                                         \
    KILN_AS("remquo($0, $1, $2)") T remquo##f(T, T, int *);                                                            \
    KILN_AS("ilogb($0)") int kiln_ilogb##f(T);                                                                         \
    KILN_OWN int ilogb##f(T x) { return x == 0 || x != x ? -__INT_MAX__ - 1 : kiln_ilogb##f(x); }                      \
    KILN_OWN long lrint##f(T x) { return rint(x); }                                                                    \
    KILN_OWN long long llrint##f(T x) { return rint(x); }                                                              \
    KILN_OWN long lround##f(T x) { return round(x); }                                                                  \
    KILN_OWN long long llround##f(T x) { return round(x); }                                                            \
    KILN_OWN T normcdf##f(T x) { return erfc(x * (T)-0.70710678118654752440) / 2; }                                                 \
    KILN_OWN void sincos##f(T x, T *s, T *c) { *s = sin(x); *c = cos(x); }                                             \
    KILN_OWN void sincospi##f(T x, T *s, T *c) { *s = sinpi(x); *c = cospi(x); }
KILN_REAL(float, f) KILN_REAL(float, ) KILN_REAL(double, )
KILN_FOR_INTEGERS(double) ldexp(A x, int by) { return ldexp((double)x, by); }
KILN_FOR_INTEGERS(double) scalbn(A x, int by) { return ldexp((double)x, by); }
KILN_FOR_INTEGERS(double) frexp(A x, int *exponent) { return frexp((double)x, exponent); }
KILN_FOR_INTEGERS(int) ilogb(A x) { return ilogb((double)x); }
KILN_FOR_INTEGERS(long) lrint(A x) { return lrint((double)x); }
KILN_FOR_INTEGERS(long) lround(A x) { return lround((double)x); }
KILN_FOR_INTEGERS(long long) llrint(A x) { return llrint((double)x); }
KILN_FOR_INTEGERS(long long) llround(A x) { return llround((double)x); }
// Without the f, these take doubles only.
#define KILN_NORMS(T, f)                                                                                               \
    KILN_AS("(1 / hypot($0, $1))") T rhypot##f(T, T);                                                                  \
    KILN_AS("hypot(hypot($0, $1), $2)") T norm3d##f(T, T, T);                                                          \
    KILN_AS("(1 / hypot(hypot($0, $1), $2))") T rnorm3d##f(T, T, T);                                                   \
    KILN_AS("hypot(hypot($0, $1), hypot($2, $3))") T norm4d##f(T, T, T, T);
KILN_NORMS(float, f) KILN_NORMS(double, )
// Winitzki's approximation, then Halley's steps: on erf near 0, and on erfc in the tail, where erf has no digits left.
template <typename T> KILN_OWN T kiln_erfinv(T x, T rest)
{
    if (!(rest > 0))
        return rest == 0 ? (T)__builtin_inff() : (T)__builtin_nanf("");
    const bool isTail = x > 0.5f;
    const T ln = isTail ? log(rest * (1 + x)) : log1p(-x * x), t = 4.3307467f + ln / 2;
    T y = x < 0.01f ? x * 0.88622693f : sqrt(sqrt(t * t - ln / 0.147f) - t);
    for (int i = 0; i < 4; i++) {
        const T step = (isTail ? rest - erfc(y) : erf(y) - x) * exp(y * y / 2) * 0.88622693f * exp(y * y / 2);
        y -= step / (1 + y * step);
    }
    return y;
}
#define KILN_INVERSES(T, f)                                                                                            \
    KILN_OWN T erfinv##f(T x) { return copysign(kiln_erfinv(fabs(x), 1 - fabs(x)), x); }                               \
    KILN_OWN T erfcinv##f(T x) { return x > 1 ? -kiln_erfinv(x - 1, 2 - x) : kiln_erfinv(1 - x, x); }                  \
    KILN_OWN T normcdfinv##f(T x) { return erfcinv##f(2 * x) * (T)-1.41421356237309504880; }
KILN_INVERSES(float, f) KILN_INVERSES(float, ) KILN_INVERSES(double, )
KILN_AS("NAN") float nanf(const char *);
KILN_AS("((double)NAN)") double nan(const char *);

#define KILN_TESTS(T)                                                                                                  \
    KILN_AS("isnan($0)") bool isnan(T);                                                                                \
    KILN_AS("(isinf($0) != 0)") bool isinf(T);                                                                         \
    KILN_AS("isfinite($0)") bool isfinite(T);                                                                          \
    KILN_AS("signbit($0)") bool signbit(T);                                                                            \
    KILN_AS("fabs($0)") T abs(T);
KILN_TESTS(float) KILN_TESTS(double)

#define KILN_EXTREMES(R, A, B, cast, f)                                                                                \
    __host__ KILN_AS(#f "min(" cast "$0, " cast "$1)") R min(A, B);                                                             \
    __host__ KILN_AS(#f "max(" cast "$0, " cast "$1)") R max(A, B);
#define KILN_MIXED_EXTREMES(R, Other, cast, f)                                                                         \
    KILN_EXTREMES(Other, Other, Other, "", f) KILN_EXTREMES(R, R, R, "", f)                                            \
    KILN_EXTREMES(R, R, Other, cast, f) KILN_EXTREMES(R, Other, R, cast, f)
KILN_MIXED_EXTREMES(unsigned, int, "(uint)", )
KILN_MIXED_EXTREMES(unsigned long, long, "(ulong)", )
KILN_MIXED_EXTREMES(unsigned long long, long long, "(ulong)", )
KILN_MIXED_EXTREMES(double, float, "(double)", f)
KILN_AS("min($0, $1)") unsigned umin(unsigned, unsigned);
KILN_AS("max($0, $1)") unsigned umax(unsigned, unsigned);
KILN_AS("min($0, $1)") long long llmin(long long, long long);
KILN_AS("max($0, $1)") long long llmax(long long, long long);
KILN_AS("min($0, $1)") unsigned long long ullmin(unsigned long long, unsigned long long);
KILN_AS("max($0, $1)") unsigned long long ullmax(unsigned long long, unsigned long long);
KILN_AS("((int)abs($0))") int abs(int);
KILN_AS("((long)abs($0))") long abs(long);
KILN_AS("((long)abs($0))") long long abs(long long);
KILN_AS("((long)abs($0))") long labs(long);
KILN_AS("((long)abs($0))") long long llabs(long long);

namespace std {
using ::abs, ::fma, ::fmaf, ::frexp, ::frexpf, ::ilogb, ::ilogbf, ::isfinite, ::isinf, ::isnan, ::labs, ::ldexp;
using ::ldexpf, ::llabs, ::llrint, ::llround, ::lrint, ::lrintf, ::lround, ::lroundf, ::modf, ::modff, ::remquo;
using ::scalbn, ::signbit;
}

// Only NVIDIA has the same fast forms. Elsewhere they become the exact ones, whose results lie within the fast ones' error bounds.
#ifdef KILN_NVIDIA
#define KILN_FAST(name) KILN_AS("native_" #name "($0)") float __##name##f(float);
#else
#define KILN_FAST(name) KILN_AS(#name "($0)") float __##name##f(float);
#endif
KILN_FAST(cos) KILN_FAST(exp) KILN_FAST(exp10) KILN_FAST(log) KILN_FAST(log2) KILN_FAST(log10) KILN_FAST(sin) KILN_FAST(tan)
KILN_AS("pow($0, $1)") float __powf(float, float);
KILN_AS("($0 / $1)") float __fdividef(float, float);
KILN_AS("($0 / $1)") float fdividef(float, float);
KILN_AS("($0 / $1)") float __fdiv_rn(float, float);
KILN_AS("(1 / $0)") float __frcp_rn(float);
KILN_AS("sqrt($0)") float __fsqrt_rn(float);
KILN_AS("sqrt($0)") double __dsqrt_rn(double);
KILN_AS("fma($0, $1, $2)") float __fmaf_rn(float, float, float);
KILN_AS("fma($0, $1, $2)") double __fma_rn(double, double, double);
KILN_AS("fmin(fmax($0, 0.0f), 1.0f)") float __saturatef(float);
// These are never fused with another operation.
#ifdef KILN_PTX
#define KILN_ROUNDED(name, T, instruction, kind, sign)                                                                 \
    KILN_OWN T name(T a, T b) { T r; asm(instruction " %0, %1, %2;" : "=" kind(r) : kind(a), kind(b)); return r; }
#else
#define KILN_ROUNDED(name, T, instruction, kind, sign)                                                                 \
    KILN_OWN T name(T a, T b) { volatile T x = a, y = b, r = x sign y; return r; }
#endif
KILN_ROUNDED(__fadd_rn, float, "add.rn.f32", "f", +) KILN_ROUNDED(__dadd_rn, double, "add.rn.f64", "d", +)
KILN_ROUNDED(__fsub_rn, float, "sub.rn.f32", "f", -) KILN_ROUNDED(__dsub_rn, double, "sub.rn.f64", "d", -)
KILN_ROUNDED(__fmul_rn, float, "mul.rn.f32", "f", *) KILN_ROUNDED(__dmul_rn, double, "mul.rn.f64", "d", *)
KILN_AS("($0 / $1)") double __ddiv_rn(double, double);
KILN_AS("(1 / $0)") double __drcp_rn(double);
KILN_AS("rsqrt($0)") float __frsqrt_rn(float);
KILN_OWN void __sincosf(float x, float *s, float *c) { sincosf(x, s, c); }

// Conversions
KILN_AS("as_int($0)") int __float_as_int(float);
KILN_AS("as_uint($0)") unsigned __float_as_uint(float);
KILN_AS("as_float($0)") float __int_as_float(int);
KILN_AS("as_float($0)") float __uint_as_float(unsigned);
KILN_AS("as_long($0)") long long __double_as_longlong(double);
KILN_AS("as_double($0)") double __longlong_as_double(long long);
KILN_AS("as_int2($0).y") int __double2hiint(double);
KILN_AS("as_int2($0).x") int __double2loint(double);
KILN_AS("as_double(upsample($0, (uint)$1))") double __hiloint2double(int, int);
#define KILN_ROUNDINGS(name, To, From, convert)                                                                        \
    KILN_AS(convert "_rte($0)") To name##_rn(From);                                                                    \
    KILN_AS(convert "_rtz($0)") To name##_rz(From);                                                                    \
    KILN_AS(convert "_rtp($0)") To name##_ru(From);                                                                    \
    KILN_AS(convert "_rtn($0)") To name##_rd(From);
#define KILN_TO_INTEGER(name, To, From)                                                                                \
    KILN_OWN To name##_rn(From x) { return rint(x); }                                                                  \
    KILN_OWN To name##_rz(From x) { return x; }                                                                        \
    KILN_OWN To name##_ru(From x) { return ceil(x); }                                                                  \
    KILN_OWN To name##_rd(From x) { return floor(x); }
#define KILN_WITH_REALS(name, T)                                                                                       \
    KILN_TO_INTEGER(__float2##name, T, float)                                                                          \
    KILN_TO_INTEGER(__double2##name, T, double)                                                                        \
    KILN_ROUNDINGS(__##name##2float, float, T, "convert_float")                                                        \
    KILN_ROUNDINGS(__##name##2double, double, T, "convert_double")
KILN_WITH_REALS(int, int) KILN_WITH_REALS(uint, unsigned)
KILN_WITH_REALS(ll, long long) KILN_WITH_REALS(ull, unsigned long long)
KILN_ROUNDINGS(__double2float, float, double, "convert_float")

// Bits
KILN_AS("clz($0)") int __clz(int);
KILN_AS("((int)clz($0))") int __clzll(long long);
KILN_AS("((int)popcount($0))") int __popc(unsigned);
KILN_AS("((int)popcount($0))") int __popcll(unsigned long long);
KILN_AS("mul_hi($0, $1)") int __mulhi(int, int);
KILN_AS("mul_hi($0, $1)") unsigned __umulhi(unsigned, unsigned);
KILN_AS("mul_hi($0, $1)") long long __mul64hi(long long, long long);
KILN_AS("mul_hi($0, $1)") unsigned long long __umul64hi(unsigned long long, unsigned long long);
KILN_AS("hadd($0, $1)") int __hadd(int, int);
KILN_AS("hadd($0, $1)") unsigned __uhadd(unsigned, unsigned);
KILN_AS("rhadd($0, $1)") int __rhadd(int, int);
KILN_AS("rhadd($0, $1)") unsigned __urhadd(unsigned, unsigned);
KILN_OWN unsigned __sad(int x, int y, unsigned z) { return (unsigned)max(x, y) - (unsigned)min(x, y) + z; }
KILN_OWN unsigned __usad(unsigned x, unsigned y, unsigned z) { return max(x, y) - min(x, y) + z; }
KILN_OWN unsigned __umul24(unsigned x, unsigned y) { return (x & 0xffffff) * (y & 0xffffff); }
KILN_OWN int __mul24(int x, int y) { return (unsigned)((int)((unsigned)x << 8) >> 8) * (unsigned)((int)((unsigned)y << 8) >> 8); }
KILN_OWN int __ffs(int x) { return 32 - __clz(x & -(unsigned)x); }
KILN_OWN int __ffsll(long long x) { return 64 - __clzll(x & -(unsigned long long)x); }
KILN_OWN unsigned __brev(unsigned x)
{
    x = (x >> 1 & 0x55555555u) | (x & 0x55555555u) << 1;
    x = (x >> 2 & 0x33333333u) | (x & 0x33333333u) << 2;
    x = (x >> 4 & 0x0f0f0f0fu) | (x & 0x0f0f0f0fu) << 4;
    x = (x >> 8 & 0x00ff00ffu) | (x & 0x00ff00ffu) << 8;
    return x >> 16 | x << 16;
}
KILN_OWN unsigned long long __brevll(unsigned long long x) { return (unsigned long long)__brev(x) << 32 | __brev(x >> 32); }
KILN_OWN unsigned __byte_perm(unsigned x, unsigned y, unsigned s)
{
    unsigned result = 0;
    for (int i = 0; i < 4; i++)
        result |= (unsigned)(((unsigned long long)y << 32 | x) >> 8 * (s >> 4 * i & 7) & 255) << 8 * i;
    return result;
}
KILN_OWN unsigned __funnelshift_l(unsigned low, unsigned high, unsigned by) { return ((unsigned long long)high << 32 | low) << (by & 31) >> 32; }
KILN_OWN unsigned __funnelshift_r(unsigned low, unsigned high, unsigned by) { return ((unsigned long long)high << 32 | low) >> (by & 31); }
KILN_OWN unsigned __funnelshift_lc(unsigned low, unsigned high, unsigned by) { return ((unsigned long long)high << 32 | low) << min(by, 32u) >> 32; }
KILN_OWN unsigned __funnelshift_rc(unsigned low, unsigned high, unsigned by) { return ((unsigned long long)high << 32 | low) >> min(by, 32u); }
KILN_OWN int __dp4a(int a, int b, int sum)
{
    for (int i = 0; i < 32; i += 8)
        sum = (unsigned)sum + (signed char)(a >> i) * (signed char)(b >> i);
    return sum;
}
KILN_OWN unsigned __dp4a(unsigned a, unsigned b, unsigned sum)
{
    for (int i = 0; i < 32; i += 8)
        sum += (a >> i & 255) * (b >> i & 255);
    return sum;
}

// Atomics. Those that OpenCL 1.2 lacks swap in a new value until nobody has come between.
#define KILN_ATOMICS(T, prefix)                                                                                        \
    KILN_AS(prefix "add($0, $1)") T atomicAdd(T *, T);                                                                 \
    KILN_AS(prefix "sub($0, $1)") T atomicSub(T *, T);                                                                 \
    KILN_AS(prefix "xchg($0, $1)") T atomicExch(T *, T);                                                               \
    KILN_AS(prefix "min($0, $1)") T atomicMin(T *, T);                                                                 \
    KILN_AS(prefix "max($0, $1)") T atomicMax(T *, T);                                                                 \
    KILN_AS(prefix "and($0, $1)") T atomicAnd(T *, T);                                                                 \
    KILN_AS(prefix "or($0, $1)") T atomicOr(T *, T);                                                                   \
    KILN_AS(prefix "xor($0, $1)") T atomicXor(T *, T);                                                                 \
    KILN_AS(prefix "cmpxchg($0, $1, $2)") T atomicCAS(T *, T, T);
KILN_ATOMICS(int, "atomic_") KILN_ATOMICS(unsigned, "atomic_")
KILN_ATOMICS(long long, "atom_") KILN_ATOMICS(unsigned long long, "atom_")
KILN_AS("atomic_xchg($0, $1)") float atomicExch(float *, float);
#define KILN_BY_SWAPS(name, T, Bits, next, result)                                                                     \
    KILN_OWN T name(T *address, T value)                                                                               \
    {                                                                                                                  \
        Bits old = 0, assumed;                                                                                         \
        do {                                                                                                           \
            assumed = old;                                                                                             \
            old = atomicCAS((Bits *)address, assumed, next);                                                           \
        } while (old != assumed);                                                                                      \
        return result;                                                                                                 \
    }
KILN_BY_SWAPS(atomicInc, unsigned, unsigned, old >= value ? 0 : old + 1, old)
KILN_BY_SWAPS(atomicDec, unsigned, unsigned, old == 0 || old > value ? value : old - 1, old)
KILN_BY_SWAPS(kiln_add, float, int, __float_as_int(__int_as_float(old) + value), __int_as_float(old))
KILN_BY_SWAPS(kiln_add, double, long long, __double_as_longlong(__longlong_as_double(old) + value), __longlong_as_double(old))
KILN_AS("@shared") bool __isShared(const void *);
#ifdef KILN_PTX
#define KILN_ADD(T, type, kind)                                                                                        \
    KILN_OWN T atomicAdd(T *address, T value)                                                                          \
    {                                                                                                                  \
        T old;                                                                                                         \
        if (kiln_is_instrumented())                                                                                    \
            old = kiln_add(address, value);                                                                            \
        else if (__isShared(address))                                                                                  \
            asm volatile("atom.shared.add." type " %0, [%1], %2;" : "=" kind(old) : "l"((size_t)address), kind(value) : "memory"); \
        else                                                                                                           \
            asm volatile("atom.global.add." type " %0, [%1], %2;" : "=" kind(old) : "l"((size_t)address), kind(value) : "memory"); \
        return old;                                                                                                    \
    }
#else
#define KILN_ADD(T, type, kind) KILN_OWN T atomicAdd(T *address, T value) { return kiln_add(address, value); }
#endif
KILN_ADD(float, "f32", "f") KILN_ADD(double, "f64", "d")
KILN_AS("(ulong)$0") size_t __cvta_generic_to_shared(const void *);
// No host thread runs beside a kernel in Kiln, so every scope is the device's.
#define KILN_SCOPES(name)                                                                                              \
    template <typename T, typename... A> KILN_OWN T name##_block(T *address, A... a) { return name(address, (T)a...); } \
    template <typename T, typename... A> KILN_OWN T name##_system(T *address, A... a) { return name(address, (T)a...); }
KILN_SCOPES(atomicAdd) KILN_SCOPES(atomicSub) KILN_SCOPES(atomicExch) KILN_SCOPES(atomicMin) KILN_SCOPES(atomicMax)
KILN_SCOPES(atomicInc) KILN_SCOPES(atomicDec) KILN_SCOPES(atomicCAS) KILN_SCOPES(atomicAnd) KILN_SCOPES(atomicOr)
KILN_SCOPES(atomicXor)

__device__ inline int __syncthreads_count(int predicate)
{
    __shared__ int votes;
    __syncthreads();
    votes = 0; // by all, since asking for threadIdx.z would make a guessed launch three-dimensional
    __syncthreads();
    atomicAdd(&votes, predicate != 0);
    __syncthreads();
    return votes;
}
__device__ inline int __syncthreads_or(int predicate) { return __syncthreads_count(predicate) != 0; }
__device__ inline int __syncthreads_and(int predicate) { return __syncthreads_count(!predicate) == 0; }

#include <kiln_hints.cuh>
#include <kiln_textures.cuh>
#include <kiln_warps.cuh>

// What nvcc includes in every source.
#include <assert.h>
#include <ctype.h>
#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include <limits>
#include <new>
#include <type_traits>
#include <utility>

// What kernels for NVRTC take for granted.
#ifndef KILN_ONLY_NVCC_HEADERS
#include <float.h>
#include <stdint.h>
typedef unsigned char uchar;
#endif

// The source sees nvcc with g++ as its host compiler, and not clang.
#undef __clang__
#undef __clang_major__
#undef __clang_minor__
#undef __llvm__
#undef __CUDA__
#undef __NVPTX__
#undef __PTX__
#undef __GNUC__
#undef __GNUG__
#define __GNUC__ _GLIBCXX_RELEASE
#define __GNUG__ _GLIBCXX_RELEASE

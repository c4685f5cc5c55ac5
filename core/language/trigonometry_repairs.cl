// If any lane of a float vector is 2^23 or more, or not finite, PoCL reduces all lanes by a method that is right only
// for large ones. These functions compute the small lanes apart in that case, and pass other types through.
#if __OPENCL_C_VERSION__ >= 120 || defined(__OPENCL_CPP_VERSION__)
#define KILN_TRIG static inline __attribute__((overloadable, always_inline, nodebug))
#else // which has no static
#define KILN_TRIG __attribute__((overloadable, weak, nodebug))
#endif
#define KILN_TRIG_PLAIN(name, type) KILN_TRIG type _cu_##name(type x) { return _cl_##name(x); }
#define KILN_TRIG_APART(name, type) \
    KILN_TRIG type _cu_##name(type x) \
    { \
        __typeof__(x < x) isSmall = fabs(x) < 0x1p23f; \
        type whole = _cl_##name(x); \
        return all(isSmall) ? whole : select(whole, _cl_##name(select((type)0, x, isSmall)), isSmall); \
    }

#define KILN_SINCOS_STORE(space, type) \
    KILN_TRIG type _cu_sincos(type x, space type *cosine) \
    { \
        type value, sine = kiln_private_sincos(x, &value); \
        *cosine = value; \
        return sine; \
    }
// A pointer without an address space is generic where the driver has that, and otherwise private.
#define KILN_SINCOS(type) KILN_SINCOS_STORE(, type) KILN_SINCOS_STORE(local, type) KILN_SINCOS_STORE(global, type)
#define KILN_SINCOS_PLAIN(name, type) \
    KILN_TRIG type kiln_private_sincos(type x, private type *cosine) { return _cl_sincos(x, cosine); } \
    KILN_SINCOS(type)
#define KILN_SINCOS_APART(name, type) \
    KILN_TRIG type kiln_private_sincos(type x, private type *cosine) \
    { \
        __typeof__(x < x) isSmall = fabs(x) < 0x1p23f; \
        type sine = _cl_sincos(x, cosine), small; \
        if (all(isSmall)) \
            return sine; \
        sine = select(sine, _cl_sincos(select((type)0, x, isSmall), &small), isSmall); \
        *cosine = select(*cosine, small, isSmall); \
        return sine; \
    } \
    KILN_SINCOS(type)

#define KILN_TRIG_VECTORS(define, name, type) \
    define(name, type##2) define(name, type##3) define(name, type##4) define(name, type##8) define(name, type##16)
#define KILN_TRIG_FLOATS(plain, apart, name) plain(name, float) KILN_TRIG_VECTORS(apart, name, float)
#define KILN_TRIG_OTHERS(plain, name, type) plain(name, type) KILN_TRIG_VECTORS(plain, name, type)
#define KILN_TRIG_EACH(type) \
    KILN_TRIG_OTHERS(KILN_TRIG_PLAIN, sin, type) KILN_TRIG_OTHERS(KILN_TRIG_PLAIN, cos, type) \
    KILN_TRIG_OTHERS(KILN_TRIG_PLAIN, tan, type) KILN_TRIG_OTHERS(KILN_SINCOS_PLAIN, sincos, type)

// PoCL defines each built-in's name as a macro for _cl_NAME. Without those, the names can be pasted here.
#undef sin
#undef cos
#undef tan
#undef sincos
#undef half_sin
#undef half_cos
#undef half_tan
KILN_TRIG_FLOATS(KILN_TRIG_PLAIN, KILN_TRIG_APART, sin)
KILN_TRIG_FLOATS(KILN_TRIG_PLAIN, KILN_TRIG_APART, cos)
KILN_TRIG_FLOATS(KILN_TRIG_PLAIN, KILN_TRIG_APART, tan)
KILN_TRIG_FLOATS(KILN_TRIG_PLAIN, KILN_TRIG_APART, half_sin)
KILN_TRIG_FLOATS(KILN_TRIG_PLAIN, KILN_TRIG_APART, half_cos)
KILN_TRIG_FLOATS(KILN_TRIG_PLAIN, KILN_TRIG_APART, half_tan)
KILN_TRIG_FLOATS(KILN_SINCOS_PLAIN, KILN_SINCOS_APART, sincos)
#ifdef cl_khr_fp64
KILN_TRIG_EACH(double)
#endif
#ifdef cl_khr_fp16
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
KILN_TRIG_EACH(half)
#endif

// The prefix is `renamedPrefix`, so Kiln still shows a parameter that is called sin under that name.
#define sin _cu_sin
#define cos _cu_cos
#define tan _cu_tan
#define sincos _cu_sincos
#define half_sin _cu_half_sin
#define half_cos _cu_half_cos
#define half_tan _cu_half_tan

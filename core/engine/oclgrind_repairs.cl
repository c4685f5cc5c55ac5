// Bodies for the built-ins that Oclgrind computes wrongly. They have no lines of their own for the debugger.
#if __OPENCL_C_VERSION__ >= 120
#define KILN_BUILTIN extern inline __attribute__((overloadable, gnu_inline, always_inline, nodebug))
#else // which has no extern
#define KILN_BUILTIN __attribute__((overloadable, weak, nodebug))
#endif
#define KILN_VECTORS(repair, type) repair(type, 2) repair(type, 3) repair(type, 4) repair(type, 8) repair(type, 16)
#define KILN_INTEGERS(repair) \
    KILN_VECTORS(repair, char) KILN_VECTORS(repair, uchar) KILN_VECTORS(repair, short) KILN_VECTORS(repair, ushort) \
    KILN_VECTORS(repair, int) KILN_VECTORS(repair, uint) KILN_VECTORS(repair, long) KILN_VECTORS(repair, ulong)

// It reads a scalar beside a vector as if it were a vector too.
#ifndef min
#define KILN_MIN(type, n) KILN_BUILTIN type##n min(type##n _x, type _y) { return min(_x, (type##n)_y); }
KILN_INTEGERS(KILN_MIN)
#endif
#ifndef max
#define KILN_MAX(type, n) KILN_BUILTIN type##n max(type##n _x, type _y) { return max(_x, (type##n)_y); }
KILN_INTEGERS(KILN_MAX)
#endif
#ifndef clamp
#define KILN_CLAMP(type, n) \
    KILN_BUILTIN type##n clamp(type##n _x, type _low, type _high) { return clamp(_x, (type##n)_low, (type##n)_high); }
KILN_INTEGERS(KILN_CLAMP)
#endif
#ifndef ldexp
#define KILN_LDEXP(type, n) KILN_BUILTIN type##n ldexp(type##n _x, int _k) { return ldexp(_x, (int##n)_k); }
KILN_VECTORS(KILN_LDEXP, float)
KILN_VECTORS(KILN_LDEXP, double)
#endif

// It takes any negative product for an overflow.
#ifndef mad_sat
#define KILN_MAD_SAT(type, n) \
    KILN_BUILTIN long##n mad_sat(long##n _a, long##n _b, long##n _c) \
    { \
        ulong##n _product = as_ulong##n(_a) * as_ulong##n(_b), _sum = _product + as_ulong##n(_c); \
        long##n _low = as_long##n(_sum), _high = mul_hi(_a, _b) + (_c >> 63) + ((_sum < _product) & 1); \
        return _high == _low >> 63 ? _low : (_high >> 63) ^ LONG_MAX; \
    }
KILN_MAD_SAT(long, )
KILN_VECTORS(KILN_MAD_SAT, long)
#endif

// It misses some overflows at LONG_MIN.
#if !defined(add_sat) && !defined(sub_sat) && !defined(mad_sat)
#define KILN_SUMS(type, n) \
    KILN_BUILTIN type##n add_sat(type##n _a, type##n _b) { return mad_sat(_b, (type##n)1, _a); } \
    KILN_BUILTIN type##n sub_sat(type##n _a, type##n _b) { return mad_sat(_b, (type##n)-1, _a); }
KILN_SUMS(long, )
KILN_VECTORS(KILN_SUMS, long)
#endif

// It selects among the bits of the floats' values as doubles.
#ifndef bitselect
#define KILN_BITSELECT(type, n) \
    KILN_BUILTIN float##n bitselect(float##n _a, float##n _b, float##n _c) \
    { \
        return as_float##n(bitselect(as_uint##n(_a), as_uint##n(_b), as_uint##n(_c))); \
    }
KILN_BITSELECT(float, )
KILN_VECTORS(KILN_BITSELECT, float)
#endif

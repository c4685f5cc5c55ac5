// cuComplex.h. A quotient and a length are scaled first, so that they overflow only where the result does.

#define CU_COMPLEX_H_
typedef float2 cuFloatComplex, cuComplex;
typedef double2 cuDoubleComplex;

#define KILN_BOTH __host__ __device__ inline
#define KILN_COMPLEX(C, T, f)                                                                                          \
    KILN_BOTH C make_##C(T real, T imaginary) { return {real, imaginary}; }                                            \
    KILN_BOTH T cuCreal##f(C a) { return a.x; }                                                                        \
    KILN_BOTH T cuCimag##f(C a) { return a.y; }                                                                        \
    KILN_BOTH C cuConj##f(C a) { return {a.x, -a.y}; }                                                                 \
    KILN_BOTH C cuCadd##f(C a, C b) { return {a.x + b.x, a.y + b.y}; }                                                 \
    KILN_BOTH C cuCsub##f(C a, C b) { return {a.x - b.x, a.y - b.y}; }                                                 \
    KILN_BOTH C cuCmul##f(C a, C b) { return {a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x}; }                         \
    KILN_BOTH C cuCfma##f(C a, C b, C c) { return {a.x * b.x + c.x - a.y * b.y, a.x * b.y + c.y + a.y * b.x}; }        \
    KILN_BOTH T cuCabs##f(C a) { return hypot##f(a.x, a.y); }                                                          \
    KILN_BOTH C cuCdiv##f(C a, C b)                                                                                    \
    {                                                                                                                  \
        const T scale = 1 / (fabs##f(b.x) + fabs##f(b.y));                                                             \
        const C top{a.x * scale, a.y * scale}, bottom{b.x * scale, b.y * scale};                                       \
        const C product = cuCmul##f(top, cuConj##f(bottom));                                                           \
        const T inverse = 1 / (bottom.x * bottom.x + bottom.y * bottom.y);                                             \
        return {product.x * inverse, product.y * inverse};                                                             \
    }
KILN_COMPLEX(cuFloatComplex, float, f)
KILN_COMPLEX(cuDoubleComplex, double, )
KILN_BOTH cuComplex make_cuComplex(float real, float imaginary) { return {real, imaginary}; }
KILN_BOTH cuDoubleComplex cuComplexFloatToDouble(cuFloatComplex a) { return {a.x, a.y}; }
KILN_BOTH cuFloatComplex cuComplexDoubleToFloat(cuDoubleComplex a) { return {(float)a.x, (float)a.y}; }

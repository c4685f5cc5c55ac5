// Loads and stores with a hint for the caches. Two of the loads must not be served from a multiprocessor's own cache.

template <typename T> struct kiln_same { typedef T type; };
#define KILN_LOAD(name, form) template <typename T> KILN_AS(form) T name(const T *);
#define KILN_STORE(name) template <typename T> KILN_AS("(void)(*$0 = $1)") void name(T *, typename kiln_same<T>::type);
KILN_LOAD(__ldg, "(*$0)") KILN_LOAD(__ldca, "(*$0)") KILN_LOAD(__ldcs, "(*$0)") KILN_LOAD(__ldlu, "(*$0)")
KILN_LOAD(__ldcg, "@volatile") KILN_LOAD(__ldcv, "@volatile")
KILN_STORE(__stwb) KILN_STORE(__stcg) KILN_STORE(__stcs) KILN_STORE(__stwt)

// NVIDIA gets the streaming hints, which change times most, for the usual types.
#ifdef KILN_PTX
#define KILN_ONE(kind) kind(v)
#define KILN_FOUR(kind) kind(v.x), kind(v.y), kind(v.z), kind(v.w)
#define KILN_STREAMED(T, type, kind, lanes, load, store)                                                               \
    KILN_OWN T __ldcs(const T *address)                                                                                \
    {                                                                                                                  \
        T v;                                                                                                           \
        if (kiln_is_instrumented())                                                                                    \
            v = *address;                                                                                              \
        else                                                                                                           \
            asm volatile("ld.global.cs." type " " load ";" : lanes("=" kind) : "l"((size_t)address) : "memory");               \
        return v;                                                                                                      \
    }                                                                                                                  \
    KILN_OWN void __stcs(T *address, T v)                                                                              \
    {                                                                                                                  \
        if (kiln_is_instrumented())                                                                                    \
            *address = v;                                                                                              \
        else                                                                                                           \
            asm volatile("st.global.cs." type " [%0], " store ";" :: "l"((size_t)address), lanes(kind) : "memory");            \
    }
#define KILN_STREAMED_LANES(T, T4, type, kind)                                                                         \
    KILN_STREAMED(T, type, kind, KILN_ONE, "%0, [%1]", "%1")                                                           \
    KILN_STREAMED(T4, "v4." type, kind, KILN_FOUR, "{%0, %1, %2, %3}, [%4]", "{%1, %2, %3, %4}")
KILN_STREAMED_LANES(float, float4, "f32", "f") KILN_STREAMED_LANES(int, int4, "b32", "r")
KILN_STREAMED_LANES(unsigned, uint4, "b32", "r") KILN_STREAMED(double, "f64", "d", KILN_ONE, "%0, [%1]", "%1")
#endif

// Warps. All functions rest on a shuffle, a ballot and a barrier. NVIDIA has those as instructions. Elsewhere they go
// through shared memory as they are written here, unless the translator has a better way for the kernel.

constexpr int warpSize = 32;

KILN_OWN unsigned kiln_own_number() { return (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x; }
KILN_OWN unsigned kiln_block_size() { return blockDim.x * blockDim.y * blockDim.z; }

#ifdef KILN_PTX
KILN_OWN unsigned kiln_lane() { unsigned lane; asm("mov.u32 %0, %%laneid;" : "=r"(lane)); return lane; }
KILN_OWN unsigned __activemask() { unsigned mask; asm volatile("activemask.b32 %0;" : "=r"(mask)); return mask; }
KILN_OWN void __syncwarp(unsigned mask = ~0u) { asm volatile("bar.warp.sync %0;" :: "r"(mask) : "memory"); }
KILN_OWN unsigned __ballot_sync(unsigned mask, int predicate)
{
    unsigned votes;
    asm volatile("{ .reg .pred p; setp.ne.u32 p, %1, 0; vote.sync.ballot.b32 %0, p, %2; }" : "=r"(votes) : "r"(predicate), "r"(mask));
    return votes;
}
#define KILN_SHUFFLE(name, Lane, mode, last, source)                                                                   \
    KILN_OWN unsigned name(unsigned mask, unsigned value, Lane by, int width = 32)                                     \
    {                                                                                                                  \
        unsigned taken;                                                                                                \
        asm volatile("shfl.sync." mode ".b32 %0, %1, %2, %3, %4;"                                                      \
                     : "=r"(taken) : "r"(value), "r"(by), "r"((32 - width) * 256 | last), "r"(mask));                  \
        return taken;                                                                                                  \
    }
#else
__shared__ unsigned kiln_warp_memory[1024];
KILN_AS("@lane") inline unsigned kiln_lane() { return kiln_own_number() % 32; }
KILN_AS("@syncwarp") void kiln_syncwarp();
KILN_AS("@shuffle") inline unsigned kiln_shuffle(unsigned, unsigned value, unsigned lane)
{
    const unsigned rank = kiln_own_number() % 1024;
    kiln_warp_memory[rank] = value;
    kiln_syncwarp();
    value = kiln_warp_memory[min((rank & ~31u) + lane, kiln_block_size() - 1)];
    kiln_syncwarp();
    return value;
}
KILN_AS("@ballot") inline unsigned kiln_ballot(unsigned, unsigned vote)
{
    const unsigned rank = kiln_own_number() % 1024, first = rank & ~31u, last = kiln_block_size() - 1 - first;
    kiln_warp_memory[rank] = vote;
    kiln_syncwarp();
    unsigned votes = 0;
    for (unsigned lane = 0; lane < 32; lane++)
        votes |= (kiln_warp_memory[first + min(lane, last)] & (lane <= last)) << (lane & 31);
    kiln_syncwarp();
    return votes;
}
KILN_OWN unsigned __activemask() { return kiln_ballot(0, 1); }
KILN_OWN void __syncwarp(unsigned = ~0u) { kiln_syncwarp(); }
KILN_OWN unsigned __ballot_sync(unsigned mask, int predicate) { return kiln_ballot(mask, predicate != 0) & mask; }
#define KILN_SHUFFLE(name, Lane, mode, last, source)                                                                   \
    KILN_OWN unsigned name(unsigned mask, unsigned value, Lane by, int width = 32)                                     \
    {                                                                                                                  \
        const int lane = kiln_lane(), step = by & 31, first = lane & -width, end = first + width;                      \
        return kiln_shuffle(mask, value, source);                                                                      \
    }
#endif

#define KILN_SHUFFLES(name, Lane, mode, last, source)                                                                  \
    KILN_SHUFFLE(name, Lane, mode, last, source)                                                                       \
    KILN_OWN int name(unsigned mask, int value, Lane by, int width = 32) { return name(mask, (unsigned)value, by, width); } \
    KILN_OWN float name(unsigned mask, float value, Lane by, int width = 32)                                           \
    {                                                                                                                  \
        return __uint_as_float(name(mask, __float_as_uint(value), by, width));                                         \
    }                                                                                                                  \
    KILN_WIDE_SHUFFLE(name, Lane, unsigned long long) KILN_WIDE_SHUFFLE(name, Lane, long long)                         \
    KILN_WIDE_SHUFFLE(name, Lane, unsigned long) KILN_WIDE_SHUFFLE(name, Lane, long)                                   \
    KILN_OWN double name(unsigned mask, double value, Lane by, int width = 32)                                         \
    {                                                                                                                  \
        return __longlong_as_double(name(mask, __double_as_longlong(value), by, width));                               \
    }
#define KILN_WIDE_SHUFFLE(name, Lane, T)                                                                               \
    KILN_OWN T name(unsigned mask, T value, Lane by, int width = 32)                                                   \
    {                                                                                                                  \
        const unsigned long high = name(mask, (unsigned)(value >> 32), by, width);                                     \
        return high << 32 | name(mask, (unsigned)value, by, width);                                                    \
    }
KILN_SHUFFLES(__shfl_sync, int, "idx", 31, first | (step & (width - 1)))
KILN_SHUFFLES(__shfl_up_sync, unsigned, "up", 0, lane - step >= first ? lane - step : lane)
KILN_SHUFFLES(__shfl_down_sync, unsigned, "down", 31, lane + step < end ? lane + step : lane)
KILN_SHUFFLES(__shfl_xor_sync, int, "bfly", 31, (lane ^ step) < end ? lane ^ step : lane)

KILN_OWN int __any_sync(unsigned mask, int predicate) { return __ballot_sync(mask, predicate) != 0; }
KILN_OWN int __all_sync(unsigned mask, int predicate) { return __ballot_sync(mask, !predicate) == 0; }
KILN_OWN int __uni_sync(unsigned mask, int predicate) { return __all_sync(mask, predicate) | !__any_sync(mask, predicate); }

KILN_OWN unsigned kiln_match(unsigned mask, unsigned value)
{
#ifdef KILN_PTX
    unsigned same;
    asm volatile("match.any.sync.b32 %0, %1, %2;" : "=r"(same) : "r"(value), "r"(mask));
#else
    // A ballot for each bit leaves the lanes that agree in all of them.
    unsigned same = __ballot_sync(mask, 1);
#pragma unroll 1
    for (int bit = 0; bit < 32; bit++) {
        const unsigned ones = __ballot_sync(mask, value >> bit & 1);
        same &= value >> bit & 1 ? ones : ~ones;
    }
#endif
    return same;
}
#define KILN_MATCHES(T, bits)                                                                                          \
    KILN_OWN unsigned __match_any_sync(unsigned mask, T value)                                                         \
    {                                                                                                                  \
        unsigned same = kiln_match(mask, (unsigned)bits);                                                              \
        if constexpr (sizeof(T) == 8)                                                                                  \
            same &= kiln_match(mask, (unsigned long)bits >> 32);                                                       \
        return same;                                                                                                   \
    }                                                                                                                  \
    KILN_OWN unsigned __match_all_sync(unsigned mask, T value, int *isSame)                                            \
    {                                                                                                                  \
        const unsigned present = __ballot_sync(mask, 1);                                                               \
        *isSame = __match_any_sync(mask, value) == present;                                                            \
        return *isSame ? present : 0;                                                                                  \
    }
KILN_MATCHES(int, value) KILN_MATCHES(unsigned, value) KILN_MATCHES(long, value) KILN_MATCHES(unsigned long, value)
KILN_MATCHES(long long, value) KILN_MATCHES(unsigned long long, value)
KILN_MATCHES(float, __float_as_int(value)) KILN_MATCHES(double, __double_as_longlong(value))

#ifdef KILN_PTX
#define KILN_REDUCTION(name, T, type, start, next)                                                                     \
    KILN_OWN T __reduce_##name##_sync(unsigned mask, T value)                                                          \
    {                                                                                                                  \
        asm volatile("redux.sync." #name "." type " %0, %1, %2;" : "=r"(value) : "r"(value), "r"(mask));               \
        return value;                                                                                                  \
    }
#else
#define KILN_REDUCTION(name, T, type, start, next)                                                                     \
    KILN_OWN T __reduce_##name##_sync(unsigned mask, T value)                                                          \
    {                                                                                                                  \
        const unsigned present = __ballot_sync(mask, 1);                                                               \
        T all = start;                                                                                                 \
        _Pragma("unroll 1") for (int lane = 0; lane < 32; lane++) {                                                    \
            const T one = __shfl_sync(mask, value, lane);                                                              \
            all = present >> lane & 1 ? next : all;                                                                    \
        }                                                                                                              \
        return all;                                                                                                    \
    }
#endif
KILN_REDUCTION(add, unsigned, "u32", 0, all + one) KILN_REDUCTION(add, int, "s32", 0, (int)((unsigned)all + one))
KILN_REDUCTION(min, unsigned, "u32", value, min(all, one)) KILN_REDUCTION(min, int, "s32", value, min(all, one))
KILN_REDUCTION(max, unsigned, "u32", value, max(all, one)) KILN_REDUCTION(max, int, "s32", value, max(all, one))
KILN_REDUCTION(and, unsigned, "b32", value, all & one) KILN_REDUCTION(or, unsigned, "b32", 0, all | one)
KILN_REDUCTION(xor, unsigned, "b32", 0, all ^ one)

// Samples what warps do, and maps the elements that are accessed. core/engine/profiling is the host's side.

#if KILN_TAKES_SAMPLES
// A turn is a number that tells one execution of a block by a warp from the others. It is made from the launch, the
// warp, the calls that are under way and the iterations of the loops, so all lanes that would run together agree on it.
// Two iterations in a row differ only in the lowest bit, so that both or neither are sampled.
//
// A block takes a sample in each turn at or above its floor. The floor starts at 0, and goes half of the remaining way
// up whenever the block has used a quota. The samples at or above the last floor are thus an even share of all turns.

#define KILN_LAUNCH_SEED(tool) (tool).s0
#define KILN_FIRST_STATE(tool) (tool).s1 // the kernel's own; those of the counters follow
#define KILN_WARP_WIDTH(tool) (tool).s2
#define KILN_EXACT_WORDS(tool) (tool).s3 // that the kernel may use before any floor rises

// The pool of samples begins with a header and the states, each of 64 uints. A state has its floor first, and the
// number of samples at each floor in its second half.
enum { KILN_POOL_TOP, KILN_POOL_END, KILN_POOL_QUOTA };
#define KILN_STATE(pool, number) ((global uint*)(pool) + 64 * (number))

KILN_HOOK void kiln_begin_profile(private kiln_state* s)
{
    uint warps = (get_local_size(0) * get_local_size(1) * get_local_size(2) - 1) / KILN_WARP_WIDTH(s->tool) + 1;
    s->turn = KILN_LAUNCH_SEED(s->tool) + ((uint)s->group * warps + s->local_id / KILN_WARP_WIDTH(s->tool)) * 0x9e3779bau;
}

KILN_HOOK uint kiln_nested(uint outer, uint step)
{
    return outer + (outer & 1) * 0x6a09e667u + step | 1;
}

KILN_HOOK uint kiln_next(uint turn, uint step)
{
    return turn + (turn & 1 ? step - 1 : 1);
}

// Returns the sample's position, or 0 if it is not taken.
__attribute__((noinline)) uint kiln_take_sample(global ulong* pool, uint4 tool, uint counter, uint words, uint turn,
                                                uint group, uint local_id)
{
    uint number = KILN_FIRST_STATE(tool) + 1 + counter;
    volatile global uint *header = KILN_STATE(pool, 0), *state = KILN_STATE(pool, number);
    volatile global uint* exact = KILN_STATE(pool, KILN_FIRST_STATE(tool)) + (words > 2);
    for (uint floor = state[0];; floor = max(floor, state[0])) {
        if (turn < floor)
            return 0;
        uint level = clz(~floor);
        if (atomic_inc(state + 32 + min(level, 31u)) < header[KILN_POOL_QUOTA] || level >= 31)
            break;
        if (floor == 0 && *exact < KILN_EXACT_WORDS(tool)) {
            atomic_add(exact, words);
            break;
        }
        floor = ~(~0u >> (level + 1));
        atomic_max(state, floor);
    }
    uint end = header[KILN_POOL_END], at = header[KILN_POOL_TOP] < end ? atomic_add(header + KILN_POOL_TOP, words) : end;
    if (at + words > end) {
        if (at < end)
            pool[at] = 0;
        atomic_max(state, (min(turn, 0xfffffffcu) | 1) + 1);
        return 0;
    }
    pool[at] = upsample(turn, number);
    pool[at + 1] = upsample(group, local_id);
    for (uint word = 2; word < words; word++)
        pool[at + word] = ULONG_MAX;
    return at;
}

// A floor that a cache has kept too long costs only time.
KILN_HOOK uint kiln_sample(private kiln_state* s, uint counter, uint words, uint turn)
{
    if (__builtin_expect(turn < *KILN_STATE(s->records, KILN_FIRST_STATE(s->tool) + 1 + counter), 1))
        return 0;
    return kiln_take_sample(s->records, s->tool, counter, words, turn, s->group, s->local_id);
}

KILN_HOOK void kiln_trace(private kiln_state* s, uint sample, uint word, kiln_origin origin, long offset)
{
    if (__builtin_expect(sample != 0, 0) && (ulong)offset < origin.bytes)
        s->records[sample + word] = (ulong)origin.id << 48 | offset;
}

// The map has two bytes for each cell: whether it was read, and whether it was written.
KILN_HOOK void kiln_touch(private kiln_state* s, kiln_origin origin, long offset, uint size, bool is_write)
{
    if (s->words == 0 || origin.stride == 0 || !kiln_holds(origin, offset, size))
        return;
    global uchar* mark = (global uchar*)s->shadow + 2 * (origin.cell + (offset >> origin.shift)) + is_write;
    for (uint i = 0; i < size >> origin.shift; i++) {
        if (!mark[2 * i])
            mark[2 * i] = 1;
    }
}
#else
// A region's `cell` is its offset in the buffer that is watched. That has `words` elements, of `tool.s0` bytes.
KILN_HOOK void kiln_touch(private kiln_state* s, kiln_origin origin, long offset, uint size, bool is_write)
{
    ulong byte = origin.cell + offset;
    if (origin.stride == 0 || byte >= s->words * s->tool.s0 || !kiln_holds(origin, offset, size))
        return;
    for (ulong element = byte / s->tool.s0; element < s->words && element * s->tool.s0 < byte + size; element++)
        atomic_inc((global uint*)s->shadow + element);
}
#endif

KILN_HOOK void kiln_touch_copy(private kiln_state* s, kiln_origin origin, long offset, uint size, size_t count,
                               size_t stride, bool is_write)
{
    for (size_t i = s->local_id; i < count; i += get_local_size(0) * get_local_size(1) * get_local_size(2))
        kiln_touch(s, origin, offset + i * stride * size, size, is_write);
}

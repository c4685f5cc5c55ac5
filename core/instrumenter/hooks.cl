// What every instrumented program begins with: a work-item's state, the log of faults, and the bounds checks.
// The instrumenter defines the KILN_ macros that are not defined here. core/engine/checking is the host's side.

#ifndef KILN_HOOK
#define KILN_HOOK static inline __attribute__((always_inline))
#endif

#if defined(cl_khr_int64_base_atomics)
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
#endif

// In the order of AddressSpace.
enum { KILN_PRIVATE, KILN_GLOBAL, KILN_LOCAL, KILN_CONSTANT };

// In the order of Fault::Kind.
enum {
    KILN_PAST_END, KILN_BEFORE_START, KILN_OUTSIDE_ROW, KILN_OUTSIDE_IMAGE, KILN_MISALIGNED, KILN_RACE, KILN_DIVERGENCE,
    KILN_PARTING,    KILN_UNSET_USE, KILN_UNSET_STORE, KILN_OVERFLOW, KILN_DIVISION, KILN_MADE, KILN_STORED, KILN_GAP, KILN_CLOCK_FULL,
    KILN_LOOP_LEFT
};

// These stand in place of a region's number. A higher number than any region's is a shared virtual allocation's.
#define KILN_NULL 0xffffffffu
#define KILN_UNKNOWN 0xfffffffeu
#define KILN_LITERAL 0xfffffffdu

// The region that a pointer came from. An image's `bytes` counts its pixels, and its `base` is the size of one.
// A sampler's `bytes` holds its flags.
typedef struct {
    ulong base, bytes;
    ulong cell; // the first shadow word, counted from the start of this pass's share
    uint id, space, shift, stride;
    private uchar* unset; // a private region's shadow: 1 for each cell that has no value yet
} kiln_origin;

// Arrays that are indexed at run time stay outside the state, so that the state can live in registers.
typedef struct {
    global uint* log;
    global ulong *shadow, *records;
    const global ulong* shared;
    private kiln_origin* known;
    private ulong* events;
    ulong words; // of shadow memory in this pass
    ulong item, group; // `item` is the group's number above the local id
    ulong local_cell; // where this group's part of the shadow begins
    ulong statics[KILN_STATICS + 1]; // the cells of program-scope variables
    uint local_id, time_shift, item_shift, group_shift, groups, faults;
    uint local_time, global_time, copies, pending;
    uint is_fenced, has_acquired, has_loaded;
    uint votes, is_apart, has_diverged, apart_site, apart_item;
    kiln_origin locals[KILN_LOCALS + 1]; // the kernel's regions of local memory
    ulong whole; // a bit for each of those regions, by its number, once all of it has values
    uint maker; // 1 more than the site that last made a NaN
    ulong counts[KILN_COUNTERS + 1];
    uint4 tool; // settings for the hooks of one tool
    uint turn; // for the helper that is being called
    kiln_origin returned;
    uint returned_unset;
    // For expressions.cl and trace.cl.
    ulong number, steps, peeked;
    uint mode, earlier_faults, visits, has_value, depth, holds, turns, barrier_turns, is_cut, peeked_space;
} kiln_state;

#define KILN_PARAMETERS \
    global uint *kiln_log, global ulong *kiln_shadow, global ulong *kiln_records, global ulong *kiln_counts, \
        const global ulong *kiln_shared, ulong8 kiln_launch, uint4 kiln_tool

// The log has a header, a hash table of causes, and a list of faults. A cause's first fault has the place in the list
// that the cause has in the table. One of a lower work-item goes after those.
#define KILN_CAUSES 1024
#define KILN_FAULTS 8192
#define KILN_MOST_COUNTED 0x4000000

typedef struct {
    uint kind, site, other_site, region, cause, is_set;
    ulong item, first, second;
} kiln_fault;

__attribute__((noinline)) void kiln_log_fault(global uint* log, uint kind, uint site, uint other_site, uint region,
                                              ulong item, ulong first, ulong second)
{
    if (kind == KILN_PAST_END && (long)first < 0) // here, since NVIDIA's compiler gets it wrong when it is inlined
        kind = KILN_BEFORE_START;
    uint key = (((kind * 0x9e3779b1u + site) * 0x85ebca6bu + other_site) * 0xc2b2ae35u + region) * 0x27d4eb2fu;
    key = key ? key : 1;
    uint rank = ~(uint)min(item, 0xfffffffeUL);
    for (uint probe = 0; probe < 64; probe++) {
        uint cause = ((key >> 16) + probe) % KILN_CAUSES;
        volatile global uint* entry = log + 4 + 4 * cause; // the key, the count, and the best rank
        uint known = entry[0];
        if (known == 0)
            known = atomic_cmpxchg(entry, 0, key);
        if (known != 0 && known != key)
            continue;
        if (entry[1] < KILN_MOST_COUNTED)
            atomic_inc(entry + 1);
        bool is_best = entry[2] < rank && atomic_max(entry + 2, rank) < rank;
        uint place = known == 0 ? cause : is_best ? KILN_CAUSES + atomic_inc(log + 1) : KILN_FAULTS;
        if (place < KILN_FAULTS) {
            kiln_fault fault = {kind, site, other_site, region, cause, 1, item, first, second};
            ((global kiln_fault*)(log + 4 + 4 * KILN_CAUSES))[place] = fault;
            log[0] = 1;
        }
        return;
    }
    log[2] = 1; // the table is full
}

// The bits of the state's mode.
enum { KILN_FOLLOWS = 1, KILN_KEEPS = 2, KILN_SEARCHES = 4, KILN_QUIET = 8 };

#if KILN_TRACES
KILN_HOOK void kiln_report(private kiln_state* s, uint kind, uint site, uint region, ulong first, ulong second);
#else
KILN_HOOK void kiln_report(private kiln_state* s, uint kind, uint site, uint region, ulong first, ulong second)
{
    if (s->mode != KILN_QUIET)
        kiln_log_fault(s->log, kind, site, 0, region, s->item, first, second);
}
#endif

KILN_HOOK void kiln_begin(private kiln_state* s, KILN_PARAMETERS)
{
    s->log = kiln_log;
    s->shadow = kiln_shadow;
    s->records = kiln_records;
    s->shared = kiln_shared;
    s->tool = kiln_tool;
    s->words = kiln_launch.s0;
    s->time_shift = kiln_launch.s4;
    s->item_shift = kiln_launch.s5;
    s->group_shift = kiln_launch.s6;
    s->groups = kiln_launch.s7;
    s->group = (uint)get_group_id(0)
             + get_num_groups(0) * (ulong)((uint)get_group_id(1) + (uint)get_num_groups(1) * (uint)get_group_id(2));
    s->local_id = (uint)get_local_id(0)
                + (uint)kiln_launch.s2 * ((uint)get_local_id(1) + (uint)kiln_launch.s3 * (uint)get_local_id(2));
    s->item = s->group << (s->group_shift - s->item_shift) | s->local_id;
    s->local_cell = s->group * kiln_launch.s1;
}

KILN_HOOK kiln_origin kiln_region(ulong base, ulong bytes, ulong cell, uint id, uint space, uint shift, uint stride,
                                  private uchar* unset)
{
    kiln_origin origin = {base, bytes, cell, id, space, shift, stride, unset};
    return origin;
}

KILN_HOOK kiln_origin kiln_unnamed(ulong base, ulong bytes, uint id, uint space)
{
    return kiln_region(base, bytes, 0, id, space, 0, 0, 0);
}

#define KILN_NOWHERE kiln_unnamed(0, 0, KILN_NULL, KILN_GLOBAL)

// A generic pointer may have another address than the named one that it was made from.
KILN_HOOK kiln_origin kiln_rebased(kiln_origin origin, ulong from, ulong to)
{
    origin.base += to - from;
    return origin;
}

#if KILN_KNOWN
// Finds the largest region that holds an address. With `is_access` false the address is only a pointer's value, which
// may also be the end of another region; the choice is then left to each access. A `space` of 4 is the generic one.
__attribute__((noinline)) kiln_origin kiln_search(private kiln_origin* known, const global ulong* shared, ulong address,
                                                  uint space, bool is_access)
{
    kiln_origin unknown = kiln_unnamed(0, 0, KILN_UNKNOWN, space), best = unknown;
    uint count = KILN_KNOWN + (space == KILN_GLOBAL || space == 4 ? shared[0] : 0);
    for (uint i = 0; i < count; i++) {
        const global ulong* entry = shared + 1 + 3 * (i < KILN_KNOWN ? 0 : i - KILN_KNOWN);
        kiln_origin next = i < KILN_KNOWN ? known[i]
                                          : kiln_region(entry[0], entry[1], entry[2], KILN_REGIONS + i - KILN_KNOWN,
                                                        KILN_GLOBAL, KILN_SHARED_SHIFT, KILN_SHARED_STRIDE, 0);
        if (next.bytes == 0 || (space != 4 && next.space != space))
            continue;
        if (!is_access && address - next.base == next.bytes)
            return unknown;
        if (address - next.base < next.bytes && next.bytes > best.bytes)
            best = next;
    }
    return best;
}

// The origin of a pointer that was loaded from memory or made from an integer.
KILN_HOOK kiln_origin kiln_look_up(private kiln_state* s, ulong address, bool is_null, uint space)
{
    return is_null ? KILN_NOWHERE : kiln_search(s->known, s->shared, address, space, false);
}

// Outside global and local memory, not every variable is known. So an address that is in none is a gap, not a fault.
KILN_HOOK kiln_origin kiln_settled(private kiln_state* s, uint gap, kiln_origin origin, ulong address)
{
    if (origin.id != KILN_UNKNOWN)
        return origin;
    origin = kiln_search(s->known, s->shared, address, origin.space, true);
    if (origin.id == KILN_UNKNOWN && origin.space != KILN_GLOBAL && origin.space != KILN_LOCAL) {
        kiln_report(s, KILN_GAP, gap, 0, 0, 0);
        origin.bytes = ULONG_MAX;
    }
    return origin;
}
#endif

// Reports an access that failed its check. `index` and `length` are of the first row that it left, if any.
KILN_HOOK void kiln_refuse(private kiln_state* s, uint site, kiln_origin origin, long offset, ulong size, long index,
                           ulong length, uint alignment)
{
    bool is_inside = (ulong)offset < origin.bytes && origin.bytes - offset >= size;
    uint kind = !is_inside ? KILN_PAST_END : length ? KILN_OUTSIDE_ROW : KILN_MISALIGNED;
    kiln_report(s, kind, site, origin.id, kind == KILN_OUTSIDE_ROW ? index : offset, length ? length : alignment);
    s->faults++;
}

// The first operand does not change from access to access, so this costs one comparison.
KILN_HOOK bool kiln_holds(kiln_origin origin, long offset, ulong size)
{
    return (ulong)offset < (origin.bytes >= size ? origin.bytes - size + 1 : 0);
}

// A suppressed read gives 0, on which a search may never end.
KILN_HOOK bool kiln_goes_on(private kiln_state* s, uint site)
{
    if (s->faults < 100000)
        return true;
    kiln_report(s, KILN_LOOP_LEFT, site, 0, 0, 0);
    return false;
}

// Returns the pixel's number, or -1 after reporting that it is outside.
KILN_HOOK long kiln_pixel(private kiln_state* s, uint site, kiln_origin origin, int4 at, int4 size, uint axes)
{
    if ((uint)at.x < size.x && (uint)at.y < size.y && (uint)at.z < size.z)
        return at.x + size.x * (at.y + (long)size.y * at.z);
    kiln_report(s, KILN_OUTSIDE_IMAGE, site, origin.id, upsample((uint)at.y, (uint)at.x), upsample(axes, (uint)at.z));
    s->faults++;
    return -1;
}

// PoCL cannot tell the width of a buffer image.
#if defined(POCL_DEVICE_ADDRESS_BITS)
#define KILN_BUFFER_WIDTH(image) INT_MAX
#else
#define KILN_BUFFER_WIDTH(image) get_image_width(image)
#endif

enum { KILN_UNCLAMPED = 1, KILN_NORMALIZED = 2 };

// The pixel under a sampler's coordinates. The far edge counts as the last pixel's.
KILN_HOOK int4 kiln_sampled(kiln_origin sampler, float4 at, int4 size)
{
    float4 edge = convert_float4(size), place = sampler.bytes & KILN_NORMALIZED ? at * edge : at;
    return convert_int4_sat(floor(place)) + (place == edge);
}

// A barrier that only PoCL needs. Its compiler aborts on some loops in which one turn has a barrier and another has none.
// And after a barrier in a branch, it lets the first work-item decide every further branch, unless another barrier follows.
KILN_HOOK void kiln_meet(void)
{
#if defined(POCL_DEVICE_ADDRESS_BITS)
    barrier(CLK_LOCAL_MEM_FENCE);
#endif
}

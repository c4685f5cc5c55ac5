// Finds races, and with them the local memory that nothing has written.
//
// Each cell of a region has shadow words: its last plain write; then, if the region is read, two plain reads by
// different work-items; then, if it is updated atomically, two such updates. From its lowest bit, a word holds the kind
// of access, the site, a hash of the value written, the time, the local id and the group. The host sets the widths of
// the last four for each launch. The time is the number of barriers passed, above a tick that sub-group barriers, CUDA's
// warp functions and releases advance. An asynchronous copy has its serial number there.

enum { KILN_PLAIN = 1, KILN_ATOMIC, KILN_COPY };

#define KILN_HASH_SHIFT (2 + KILN_SITE_BITS)
#define KILN_LAST_TICK ((1u << KILN_TICK_BITS) - 1)
#define KILN_EVENTS 16
#define KILN_BITS(word, from, to) ((word) >> (from) & ((1UL << ((to) - (from))) - 1))

// A group's record: two words for votes, then for each of global and local memory the time of its last release, and
// 1 more than the time of its first acquire. The work-items' times of release follow the groups' records.
#define KILN_GROUP_RECORD(s, group) ((volatile global ulong*)(s)->records + 8 * (group))
#define KILN_ITEM_RECORD(s, item) (KILN_GROUP_RECORD(s, (ulong)(s)->groups) + 2 * (item))

KILN_HOOK ulong kiln_exchange(volatile global ulong* word, ulong value)
{
#if defined(cl_khr_int64_base_atomics)
    return atom_xchg(word, value);
#else
    ulong old = *word;
    *word = value;
    return old;
#endif
}

KILN_HOOK uint kiln_time(private kiln_state* s, uint space)
{
    return space == KILN_LOCAL ? s->local_time : s->global_time;
}

KILN_HOOK ulong kiln_word(private kiln_state* s, uint kind, uint site, uint space, ulong value)
{
    uint hash = ((uint)value ^ (uint)(value >> 32) * 0x85ebca6bu) * 0x9e3779b1u;
    ulong time = kind == KILN_COPY ? s->copies : kiln_time(s, space);
    return kind | site << 2 | (ulong)(hash >> (32 + KILN_HASH_SHIFT - s->time_shift)) << KILN_HASH_SHIFT
         | time << s->time_shift | s->item << s->item_shift;
}

#if KILN_SYNCHRONISES
// Whether the other work-item, or its group, released after that access, and this one, or its group, has acquired.
// Which atomic object they used is not compared.
KILN_HOOK bool kiln_is_published(private kiln_state* s, ulong old, uint time, uint space)
{
    uint side = space == KILN_LOCAL;
    ulong since = KILN_GROUP_RECORD(s, s->group)[4 + side];
    if (!s->has_acquired && !(since && (since - 1) >> KILN_TICK_BITS < kiln_time(s, space) >> KILN_TICK_BITS))
        return false;
    ulong own = KILN_ITEM_RECORD(s, old >> s->item_shift)[side];
    return own > time || (own == time && (time & KILN_LAST_TICK) == KILN_LAST_TICK)
        || KILN_GROUP_RECORD(s, old >> s->group_shift)[2 + side] >> KILN_TICK_BITS > time >> KILN_TICK_BITS;
}
#endif

// Whether nothing orders the access `old` before the access `now`.
KILN_HOOK bool kiln_is_unordered(private kiln_state* s, ulong now, ulong old, uint space)
{
    if ((old & 3) == 0)
        return false;
    ulong difference = now ^ old;
    bool is_same_group = difference >> s->group_shift == 0;
    uint time = KILN_BITS(old, s->time_shift, s->item_shift), own = kiln_time(s, space);
#if KILN_COPIES
    if ((old & 3) == KILN_COPY && is_same_group)
        return s->copies - time < KILN_EVENTS && (s->pending >> time % KILN_EVENTS & 1);
#endif
    if (is_same_group) {
        if (((now & 3) != KILN_COPY && difference >> s->item_shift == 0) || (time ^ own) >> KILN_TICK_BITS)
            return false;
#if KILN_SUB_GROUP_BARRIERS
        uint other = KILN_BITS(old, s->item_shift, s->group_shift);
        if (other - (s->local_id - get_sub_group_local_id()) < get_sub_group_size()
            && (time != own || (time & KILN_LAST_TICK) == KILN_LAST_TICK))
            return false;
#endif
#if KILN_WARP_BARRIERS
        if ((KILN_BITS(old, s->item_shift, s->group_shift) ^ s->local_id) < 32
            && (time != own || (time & KILN_LAST_TICK) == KILN_LAST_TICK))
            return false;
#endif
    }
#if KILN_SYNCHRONISES
    return !kiln_is_published(s, old, time, space);
#else
    return true;
#endif
}

// Returns `found`, or else the word if it is a racing access.
KILN_HOOK ulong kiln_rival(private kiln_state* s, ulong found, ulong now, ulong old, uint space)
{
    return found == 0 && kiln_is_unordered(s, now, old, space) ? old : found;
}

KILN_HOOK ulong kiln_rival_in(private kiln_state* s, ulong found, ulong now, volatile global ulong* pair, uint space)
{
    ulong first = pair[0], second = pair[1];
    return kiln_rival(s, kiln_rival(s, found, now, first, space), now, second, space);
}

// The second word keeps another work-item's access, and of another group's if there is one: no barrier orders that.
KILN_HOOK void kiln_remember(private kiln_state* s, volatile global ulong* pair, ulong now)
{
    ulong old = kiln_exchange(pair, now), difference = old ^ now;
    if (old == 0 || difference >> s->item_shift == 0)
        return;
    ulong second = difference >> s->group_shift ? 0 : pair[1];
    if (second == 0 || (second ^ now) >> s->group_shift == 0)
        pair[1] = old;
}

// A pointer's alignment is of its address, so cells are counted from an aligned address too.
KILN_HOOK ulong kiln_cell(kiln_origin origin, long offset)
{
    return (offset + (origin.base & ((1u << origin.shift) - 1))) >> origin.shift;
}

// A local region's last word counts the cells that have a value.
KILN_HOOK ulong kiln_tally(kiln_origin origin)
{
    return origin.cell + ((origin.bytes >> origin.shift) + 2) * origin.stride;
}

KILN_HOOK void kiln_note_first_write(private kiln_state* s, kiln_origin origin, ulong old)
{
    if (old == 0 && origin.space == KILN_LOCAL && kiln_tally(origin) < s->words)
        atomic_inc((volatile global uint*)(s->shadow + kiln_tally(origin)));
}

KILN_HOOK ulong kiln_whole_bit(kiln_origin origin)
{
    return origin.id < 64 ? 1UL << origin.id : 0;
}

// Once every cell has a value, reads need not look at theirs. Asking only at barriers keeps the loops between them tight.
KILN_HOOK void kiln_note_whole_regions(private kiln_state* s)
{
#pragma unroll
    for (uint i = 0; i < KILN_LOCALS; i++) {
        kiln_origin origin = s->locals[i];
        if (origin.stride && (kiln_whole_bit(origin) & ~s->whole) && kiln_tally(origin) < s->words
            && *(volatile global uint*)(s->shadow + kiln_tally(origin)) > kiln_cell(origin, origin.bytes - 1))
            s->whole |= kiln_whole_bit(origin);
    }
}

// Records an access, and reports a race with an earlier one. Two plain writes of the same value are no race.
KILN_HOOK void kiln_access(private kiln_state* s, uint site, kiln_origin origin, long offset, uint size, uint kind,
                           bool is_write, ulong value)
{
    if (origin.stride == 0 || origin.space == KILN_PRIVATE)
        return;
    ulong now = kiln_word(s, kind, site, origin.space, value);
    ulong first = kiln_cell(origin, offset), count = kiln_cell(origin, offset + size - 1) - first + 1;
#pragma nounroll
    for (ulong i = 0; i < count; i++) {
        ulong at = origin.cell + (first + i) * origin.stride, rival = 0;
        if (at >= s->words)
            continue;
        volatile global ulong* cell = s->shadow + at;
        bool is_plain_write = is_write && kind != KILN_ATOMIC;
        if (is_plain_write) {
            ulong old = kiln_exchange(cell, now);
            kiln_note_first_write(s, origin, old);
            if (kind == KILN_COPY || (old & 3) == KILN_COPY || KILN_BITS(old ^ now, KILN_HASH_SHIFT, s->time_shift))
                rival = kiln_rival(s, 0, now, old, origin.space);
        } else {
            // An atomic read races only with a plain write, so it stays with the atomic updates.
            if (origin.stride > (kind == KILN_ATOMIC ? 3 : 1))
                kiln_remember(s, cell + (kind == KILN_ATOMIC ? 3 : 1), now);
            ulong old = cell[0];
            rival = kiln_rival(s, 0, now, old, origin.space);
            if (old == 0 && is_write && origin.space == KILN_LOCAL)
                kiln_note_first_write(s, origin, kiln_exchange(cell, 4)); // it has a value, and no plain writer
        }
        if (origin.stride > 1 && is_write)
            rival = kiln_rival_in(s, rival, now, cell + 1, origin.space);
        if (origin.stride > 3 && kind != KILN_ATOMIC) {
            ulong update = kiln_rival_in(s, 0, now, cell + 3, origin.space);
            if (rival == 0 && (is_write || KILN_BITS(update, KILN_HASH_SHIFT, s->time_shift)))
                rival = update;
        }
        if (rival) {
            ulong byte = i == 0 ? offset : (first + i << origin.shift) - (origin.base & ((1u << origin.shift) - 1));
            kiln_log_fault(s->log, KILN_RACE, site, KILN_BITS(rival, 2, KILN_HASH_SHIFT), origin.id, s->item, byte,
                           rival >> s->item_shift);
            if (!is_plain_write)
                return;
        }
    }
}

// The hash of an atomic update is not 0, and that of an atomic read is.
KILN_HOOK void kiln_atomic_access(private kiln_state* s, uint site, kiln_origin origin, long offset, uint size,
                                  bool is_write)
{
    kiln_access(s, site, origin, offset, size, KILN_ATOMIC, is_write, is_write);
}

KILN_HOOK void kiln_tick(private kiln_state* s, bool is_local, bool is_global)
{
    s->local_time += is_local && (s->local_time & KILN_LAST_TICK) != KILN_LAST_TICK;
    s->global_time += is_global && (s->global_time & KILN_LAST_TICK) != KILN_LAST_TICK;
}

// Past the last time that a word can hold, old accesses would look new. So the search ends there, as a gap.
KILN_HOOK void kiln_watch_clock(private kiln_state* s, uint site)
{
    if (s->words && (ulong)(s->local_time | s->global_time | s->copies) >> (s->item_shift - s->time_shift)) {
        kiln_report(s, KILN_CLOCK_FULL, site, 0, 0, 0);
        s->words = 0;
    }
}

// The instrumented barrier always fences global memory, where the shadow is. `flags` are the user's.
KILN_HOOK void kiln_pass_barrier(private kiln_state* s, uint site, uint flags)
{
    if (flags & CLK_LOCAL_MEM_FENCE)
        s->local_time = (s->local_time | KILN_LAST_TICK) + 1;
    if (flags & ~CLK_LOCAL_MEM_FENCE)
        s->global_time = (s->global_time | KILN_LAST_TICK) + 1;
    kiln_note_whole_regions(s);
    kiln_watch_clock(s, site);
}

#if KILN_SYNCHRONISES
KILN_HOOK void kiln_acquire(private kiln_state* s)
{
    volatile global ulong* group = KILN_GROUP_RECORD(s, s->group);
    if (!s->has_acquired && group[4] == 0) {
        group[4] = s->global_time + 1UL;
        group[5] = s->local_time + 1UL;
    }
    s->has_acquired = 1;
    mem_fence(CLK_GLOBAL_MEM_FENCE);
}

KILN_HOOK void kiln_fence(private kiln_state* s)
{
    s->is_fenced = 1;
    if (s->has_loaded)
        kiln_acquire(s);
}

// Comes before an atomic write, which releases if its order says so or if a fence came before it.
KILN_HOOK void kiln_release(private kiln_state* s, bool is_ordered)
{
    if (!is_ordered && !s->is_fenced)
        return;
    kiln_tick(s, true, true);
    volatile global ulong *own = KILN_ITEM_RECORD(s, s->item), *group = KILN_GROUP_RECORD(s, s->group);
    group[2] = own[0] = s->global_time;
    group[3] = own[1] = s->local_time;
    mem_fence(CLK_GLOBAL_MEM_FENCE);
}
#endif

#if KILN_COPIES
// A copy is pending until a wait names its event. An event is known by its address, or is 0 if that is not known.
KILN_HOOK void kiln_begin_copy(private kiln_state* s, uint site, ulong event)
{
    s->copies++;
    s->events[s->copies % KILN_EVENTS] = event;
    kiln_watch_clock(s, site);
}

// The group's work-items share the recording, as they may share the copy.
KILN_HOOK void kiln_copy_side(private kiln_state* s, uint site, kiln_origin origin, long offset, uint size, ulong count,
                              ulong step, bool is_write)
{
    ulong first = get_local_id(0) + get_local_size(0) * (get_local_id(1) + get_local_size(1) * get_local_id(2));
    for (ulong i = first; i < count; i += get_local_size(0) * get_local_size(1) * get_local_size(2))
        kiln_access(s, site, origin, offset + i * step * size, size, KILN_COPY, is_write, 0);
}

KILN_HOOK void kiln_forget_events(private kiln_state* s)
{
    for (uint i = 0; i < KILN_EVENTS; i++)
        s->events[i] = 0;
}

// A wait for an event that is not known ends every copy.
KILN_HOOK void kiln_wait(private kiln_state* s, ulong events, uint count)
{
    uint unnamed = 0, named = 0;
    for (uint i = 0; i < KILN_EVENTS; i++) {
        unnamed |= (s->events[i] == 0) << i;
        named |= (s->events[i] - events < count * sizeof(event_t)) << i;
    }
    s->pending &= popcount(named & s->pending) < count ? 0 : ~(named | unnamed);
}
#endif

// Records one work-item, or searches all of them for one. core/engine/replay/tracing.cpp is the host's side.
//
// The records hold a header, the mirror, a byte for each site that says whether to stop there, faults, and the log.
// Before the first step that is wanted, the values of variables go to their slots in the mirror. From then on they go to
// the log, between the steps. An entry there is two uints, a key and a length, and that many bytes padded to a multiple
// of 8. The key is a slot, or a step: its top two bits are its kind, the next says whether the site's condition holds,
// and the low 23 are the site or the fault. The six between are the depth of calls.

typedef struct {
    ulong item, first_step, stops_from, peek_byte, peek_step;
    uint is_search, seeks_store, peek_region, peek_bytes, breaks, faults, log, log_bytes;
    // The device writes the rest. Steps and work-items are 1 more than their numbers, and 0 stands for none.
    ulong next_stop, last_store;
    uint used, fault_count, is_full, is_cut, is_endless, lowest_inverted, highest, latest;
} kiln_trace;

enum { KILN_STATEMENT = 1, KILN_RETURN, KILN_FAULT };

#define KILN_TRACE(s) ((global kiln_trace*)(s)->records)

KILN_HOOK void kiln_begin_trace(private kiln_state* s)
{
    global kiln_trace* t = KILN_TRACE(s);
    s->mode = t->is_search ? (s->number >= t->item ? KILN_SEARCHES : 0) : s->number == t->item ? KILN_FOLLOWS | KILN_KEEPS : 0;
    s->is_cut = !(s->mode & KILN_FOLLOWS) && *(volatile global uint*)&t->is_cut;
}

// Returns the mode from now on. Past the log's end, a work-item is followed only while something is sought.
KILN_HOOK uint kiln_close_log(global kiln_trace* t)
{
    t->is_full = 1;
    return t->seeks_store || t->stops_from != ULONG_MAX ? KILN_FOLLOWS : 0;
}

// Returns where an entry's bytes go, or null if the log is full.
KILN_HOOK global uchar* kiln_append(global kiln_trace* t, uint key, uint bytes)
{
    uint used = t->used, end = used + 8 + (bytes + 7) / 8 * 8;
    if (end > t->log_bytes)
        return 0;
    t->used = end;
    global uint* entry = (global uint*)((global uchar*)t + t->log + used);
    entry[0] = key;
    entry[1] = bytes;
    return (global uchar*)(entry + 2);
}

#define KILN_PUT(space) \
    __attribute__((noinline)) uint kiln_put_##space(global kiln_trace* t, uint mode, ulong steps, uint slot, \
                                                    space const uchar* from, uint bytes) \
    { \
        if (!(mode & KILN_KEEPS)) \
            return mode; \
        global uchar* to = steps > t->first_step ? kiln_append(t, slot, bytes) : (global uchar*)(t + 1) + slot; \
        if (!to) \
            return kiln_close_log(t); \
        for (uint i = 0; i < bytes; i++) \
            to[i] = from[i]; \
        return mode; \
    }
KILN_PUT(private)
KILN_PUT(local)

#define KILN_KEEP(s, slot, variable, bytes) \
    (s)->mode = kiln_put_private(KILN_TRACE(s), (s)->mode, (s)->steps, slot, (private const uchar*)&variable, bytes)

// It has no branch, since it follows barriers, where PoCL may let one work-item decide for all.
#define KILN_KEEP_LOCAL(s, slot, variable, bytes) \
    (s)->mode = kiln_put_local(KILN_TRACE(s), (s)->mode, (s)->steps, slot, (local const uchar*)(size_t)(ulong)&variable, bytes)

// `from` points to bytes in any address space.
#define KILN_KEEP_COPY(s, slot, from, most, bytes) \
    { \
        uchar kiln_copy[most]; \
        for (uint kiln_i = 0; kiln_i < (bytes); kiln_i++) \
            kiln_copy[kiln_i] = (from)[kiln_i]; \
        KILN_KEEP(s, slot, kiln_copy, bytes); \
    }

// After a store. A variable's origin has in its cell the top bit, the slot's length above 32 bits, and the slot.
#define KILN_KEEP_PART(s, origin, offset, from, bytes) \
    if ((s)->mode & KILN_KEEPS && (long)origin.cell < 0 && (ulong)offset < origin.cell << 1 >> 33) \
    KILN_KEEP_COPY(s, (uint)origin.cell + offset, from, bytes, min((uint)bytes, (uint)((origin.cell << 1 >> 33) - offset)))

KILN_HOOK void kiln_keep_flag(private kiln_state* s, uint slot, uchar flag)
{
    KILN_KEEP(s, slot, flag, 1);
}

KILN_HOOK void kiln_keep_pointer(private kiln_state* s, uint slot, kiln_origin origin, ulong address)
{
    ulong place[2] = {origin.id, address - origin.base};
    KILN_KEEP(s, slot, place, 16);
}

KILN_HOOK void kiln_offer(private kiln_state* s, kiln_origin origin)
{
    if (s->mode & KILN_KEEPS && origin.id == KILN_TRACE(s)->peek_region) {
        s->peeked = origin.base;
        s->peeked_space = origin.space;
    }
}

KILN_HOOK void kiln_found(global kiln_trace* t, uint number)
{
    if (*(volatile global uint*)&t->lowest_inverted < ~number)
        atomic_max(&t->lowest_inverted, ~number);
}

#define KILN_PEEK(T, space) \
    for (uint i = 0; i < t->peek_bytes / sizeof(T); i++) \
        ((global T*)to)[i] = ((space const T*)(size_t)from)[i];
#define KILN_PEEK_AS(T) \
    if (space == KILN_GLOBAL) { KILN_PEEK(T, global) } else if (space == KILN_LOCAL) { KILN_PEEK(T, local) } else { KILN_PEEK(T, constant) }

__attribute__((noinline)) void kiln_peek(global kiln_trace* t, global uchar* to, ulong from, uint space)
{
    if ((from | t->peek_bytes) % 4 == 0) {
        KILN_PEEK_AS(uint)
    } else {
        KILN_PEEK_AS(uchar)
    }
}

__attribute__((noinline)) uint kiln_note_step(global kiln_trace* t, uint mode, ulong step, uint number, uint key)
{
    uint kind = key >> 30, site = key & 0x7fffff;
    uint wish = kind == KILN_STATEMENT ? ((global uchar*)t)[t->breaks + site] : kind == KILN_FAULT;
    bool stops = wish == 1 || (wish == 2 && key >> 29 & 1);
    if (mode & KILN_SEARCHES) {
        if (stops && !t->seeks_store)
            kiln_found(t, number);
        return mode;
    }
    if (!(mode & KILN_FOLLOWS))
        return mode;
    if (stops && step >= t->stops_from && !t->next_stop)
        t->next_stop = step + 1;
    if (!(mode & KILN_KEEPS))
        return t->next_stop && !t->seeks_store ? 0 : mode;
    if (step < t->first_step) {
        if (kind == KILN_STATEMENT)
            ((global uint*)(t + 1))[key >> 23 & 63] = site;
        return mode;
    }
    return step - t->first_step < KILN_MOST_STEPS && kiln_append(t, key, 0) ? mode : kiln_close_log(t);
}

KILN_HOOK void kiln_step(private kiln_state* s, uint kind, uint site)
{
    if (__builtin_expect(s->mode & (KILN_FOLLOWS | KILN_SEARCHES), 0)) {
        global kiln_trace* t = KILN_TRACE(s);
        if (s->peeked_space && s->steps - t->peek_step < KILN_PEEKED_STEPS)
            kiln_peek(t, (global uchar*)s->shadow + (s->steps - t->peek_step) * t->peek_bytes, s->peeked + t->peek_byte,
                      s->peeked_space);
        s->mode = kiln_note_step(t, s->mode, s->steps++, s->number, kind << 30 | s->holds << 29 | min(s->depth, 63u) << 23 | site);
        s->holds = 0;
    }
}

// Returns the fault's number.
__attribute__((noinline)) uint kiln_note_fault(global kiln_trace* t, uint kind, uint site, uint region, ulong item,
                                               ulong first, ulong second)
{
    kiln_fault fault = {kind, site, 0, region, 0, 1, item, first, second};
    if (t->fault_count == KILN_MOST_FAULTS)
        return KILN_MOST_FAULTS;
    ((global kiln_fault*)((global uchar*)t + t->faults))[t->fault_count] = fault;
    return t->fault_count++;
}

KILN_HOOK void kiln_report(private kiln_state* s, uint kind, uint site, uint region, ulong first, ulong second)
{
    if (kind < KILN_RACE) {
        bool is_kept = s->mode & KILN_KEEPS && s->steps >= KILN_TRACE(s)->first_step;
        kiln_step(s, KILN_FAULT, is_kept ? kiln_note_fault(KILN_TRACE(s), kind, site, region, s->item, first, second) : 0);
    }
}

// A global region's cell is the watched element's offset in it, and `words` is the element's size.
KILN_HOOK void kiln_stored(private kiln_state* s, uint site, kiln_origin origin, long offset, ulong size)
{
    if (origin.space == KILN_GLOBAL && origin.stride && offset < origin.cell + s->words && origin.cell < offset + size) {
        global kiln_trace* t = KILN_TRACE(s);
        if (s->mode & KILN_SEARCHES) {
            kiln_found(t, s->number);
            atomic_max(&t->highest, (uint)s->number + 1);
            atomic_xchg(&t->latest, (uint)s->number + 1);
        }
        if (s->mode & KILN_FOLLOWS)
            t->last_store = s->steps;
    }
}

// Once one work-item has passed the limit, all but the recorded one leave their loops, so that the launch ends.
__attribute__((noinline)) bool kiln_is_cut(volatile global kiln_trace* t, uint mode, bool is_past_limit)
{
    if (is_past_limit)
        t->is_cut = 1;
    if (is_past_limit && mode & KILN_FOLLOWS)
        t->is_endless = 1;
    return is_past_limit || (!(mode & KILN_FOLLOWS) && t->is_cut);
}

KILN_HOOK bool kiln_loops(private kiln_state* s)
{
    if (__builtin_expect(++s->turns % 4096 == 0, 0) && kiln_is_cut(KILN_TRACE(s), s->mode, s->turns >= KILN_MOST_TURNS)) {
        s->is_cut = 1;
        s->mode = 0;
    }
    return !s->is_cut;
}

// A loop with a barrier must end for the whole group at once, so only its own turns count.
KILN_HOOK bool kiln_loops_together(private kiln_state* s)
{
    if (++s->barrier_turns == KILN_MOST_BARRIER_TURNS) {
        kiln_is_cut(KILN_TRACE(s), s->mode, true);
        s->mode = 0;
    }
    return s->barrier_turns < KILN_MOST_BARRIER_TURNS;
}

// Follows uninitialised values, and finds divergent barriers and faulty integer arithmetic.
//
// A value's mask has a bit for each of its smallest scalars, which is 1 if that scalar has no value yet.

KILN_HOOK uint kiln_unset_at(private kiln_state* s, kiln_origin origin, long offset, uint count, uint step)
{
    uint mask = 0;
    if (origin.stride == 0 || (origin.space != KILN_PRIVATE && (origin.space != KILN_LOCAL || (s->whole & kiln_whole_bit(origin)))))
        return 0;
    for (uint i = 0; i < count; i++) {
        if (origin.space == KILN_PRIVATE) {
            mask |= origin.unset[(offset + i * step) >> origin.shift] << i;
        } else {
            ulong at = origin.cell + kiln_cell(origin, offset + i * step) * origin.stride;
            mask |= (at < s->words && s->shadow[at] == 0) << i;
        }
    }
    return mask;
}

// Private memory takes the mask on. Anywhere else, storing an uninitialised value is a use of it.
KILN_HOOK void kiln_store_unset(private kiln_state* s, uint site, kiln_origin origin, long offset, uint size, uint step,
                                uint mask, uint fields)
{
    if (origin.space != KILN_PRIVATE) {
        if (mask & fields)
            kiln_report(s, KILN_UNSET_STORE, site, origin.id, offset, 0);
    } else if (origin.stride) {
        for (uint i = 0; i < size; i += 1u << origin.shift)
            origin.unset[(offset + i) >> origin.shift] = mask >> i / step & 1;
    }
}

KILN_HOOK void kiln_fill(private uchar* unset, uint count, uchar value)
{
    for (uint i = 0; i < count; i++)
        unset[i] = value;
}

KILN_HOOK void kiln_use(private kiln_state* s, uint site, uint mask)
{
    if (mask)
        kiln_report(s, KILN_UNSET_USE, site, 0, 0, 0);
}

// The group compares its ways before a branch that a barrier depends on. If they differ, it is apart until the ways
// meet again, and a work-item that comes to a barrier meanwhile reports it instead of waiting there.
KILN_HOOK void kiln_vote(private kiln_state* s, uint site, uint way, bool may_be_apart)
{
    if (may_be_apart && s->is_apart)
        return;
    volatile global ulong* record = KILN_GROUP_RECORD(s, s->group);
    s->votes++;
    record[0] = upsample(s->local_id, way);
    barrier(CLK_GLOBAL_MEM_FENCE);
    ulong chosen = record[0];
    if ((uint)chosen != way)
        record[1] = upsample(s->local_id, s->votes);
    barrier(CLK_GLOBAL_MEM_FENCE);
    ulong dissent = record[1];
    s->is_apart = (uint)dissent == s->votes;
    s->apart_site = site;
    s->apart_item = ((uint)chosen == way ? dissent : chosen) >> 32;
}

// PoCL runs a loop with a barrier for the whole group or not at all, so no later barrier would see that some left it.
KILN_HOOK void kiln_note_parting(private kiln_state* s, uint site)
{
#if defined(POCL_DEVICE_ADDRESS_BITS)
    if (s->is_apart && s->apart_site == site)
        kiln_log_fault(s->log, KILN_PARTING, site, site, 0, s->item, 0, s->item - s->local_id + s->apart_item);
#endif
}

KILN_HOOK void kiln_diverge(private kiln_state* s, uint site)
{
    if (!s->has_diverged)
        kiln_log_fault(s->log, KILN_DIVERGENCE, site, s->apart_site, 0, s->item, 0, s->item - s->local_id + s->apart_item);
    s->has_diverged = 1;
}

// `first` is what a message shows of a value: a scalar itself, or 0.
#define KILN_CHECKED(T, name, result, sign, first) \
    KILN_HOOK T kiln_##name##_##T(private kiln_state* s, uint site, T a, T b) \
    { \
        T r = result; \
        if (sign) \
            kiln_report(s, KILN_OVERFLOW, site, 0, first(a), first(b)); \
        return r; \
    }
#define KILN_SIGNED(T, top, first) \
    KILN_CHECKED(T, add, as_##T(as_u##T(a) + as_u##T(b)), any((a ^ r) & (b ^ r)), first) \
    KILN_CHECKED(T, subtract, as_##T(as_u##T(a) - as_u##T(b)), any((a ^ b) & (a ^ r)), first) \
    KILN_CHECKED(T, multiply, as_##T(as_u##T(a) * as_u##T(b)), KILN_ANY(mul_hi(a, b) != r >> top), first)
#define KILN_ITSELF(value) (value)
#define KILN_NOTHING(value) 0

// A comparison gives 1 for scalars and -1 for vectors, and any() looks at the top bit.
#define KILN_ANY(comparison) any(-(comparison) | (comparison))

// Returns a divisor that is safe. `lowest` is the dividend that overflows with -1, or 0 if none does.
#define KILN_DIVISOR(T, lowest, first) \
    KILN_HOOK T kiln_divisor_##T(private kiln_state* s, uint site, T a, T b) \
    { \
        bool is_zero = KILN_ANY(b == (T)0), overflows = lowest != 0 && KILN_ANY((a == (T)(lowest)) & (b == (T)-1)); \
        if (!is_zero && !overflows) \
            return b; \
        kiln_report(s, is_zero ? KILN_DIVISION : KILN_OVERFLOW, site, 0, first(a), first(b)); \
        return (b == (T)0) | (lowest != 0 ? (a == (T)(lowest)) & (b == (T)-1) : b == (T)0) ? (T)1 : b; \
    }

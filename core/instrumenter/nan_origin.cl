// Finds the operation that makes the NaN or infinity which a launch leaves in one element. A region's `cell` is that
// element's offset in it, and `words` is the element's size.

// The bits are tested, since fast-math options turn isnan() into false. T is the integer type of the same size.
#define KILN_FLOATING(T, most, infinity) \
    KILN_HOOK bool kiln_is_sought_##T(T bits) { return any((T)(infinity - KILN_SEEKS_INFINITY) - (bits & (T)(most))); }

KILN_HOOK void kiln_made(private kiln_state* s, uint site, bool is_new)
{
    if (is_new) {
        s->maker = site + 1;
        kiln_report(s, KILN_MADE, site, 0, 0, 0);
    }
}

KILN_HOOK void kiln_stored(private kiln_state* s, uint site, kiln_origin origin, long offset, ulong size)
{
    if (origin.space == KILN_GLOBAL && origin.stride && offset < origin.cell + s->words && origin.cell < offset + size)
        kiln_log_fault(s->log, KILN_STORED, site, s->maker, 0, s->item, 0, 0);
}

// For probes, watches and conditions, which are evaluated without the kernel's noticing.

KILN_HOOK ulong kiln_number(void)
{
    return get_global_id(0) - get_global_offset(0)
         + get_global_size(0)
               * (get_global_id(1) - get_global_offset(1)
                  + (ulong)get_global_size(1) * (get_global_id(2) - get_global_offset(2)));
}

// Until kiln_unhush(), no step is recorded and no fault is reported.
KILN_HOOK uint kiln_hush(private kiln_state* s)
{
    uint mode = s->mode;
    s->mode = KILN_QUIET;
    s->earlier_faults = s->faults;
    return mode;
}

// Returns whether all accesses in between were inside their memory.
KILN_HOOK bool kiln_unhush(private kiln_state* s, uint mode)
{
    bool is_sound = s->faults == s->earlier_faults;
    s->mode = mode;
    s->faults = s->earlier_faults;
    return is_sound;
}

// A probe's values go to the shadow. The records have each work-item's visits, or 0 if it has no value, and then the
// number of faults. The tool's x is the probe and its y the visit, or UINT_MAX for the last.
// Returns whether this visit's value is wanted.
KILN_HOOK bool kiln_visit(private kiln_state* s, bool is_sound)
{
    bool is_wanted = s->tool.y == UINT_MAX || s->tool.y == s->visits;
    s->has_value = is_wanted ? is_sound : s->has_value;
    s->visits++;
    ((global uint*)s->records)[s->number] = s->has_value ? s->visits : 0;
    if (is_wanted && !is_sound)
        atomic_inc((global uint*)s->records + s->words);
    return is_wanted;
}

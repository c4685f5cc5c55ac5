// A work-item counts in private memory, and adds its counts to the kernel's totals when it ends.

KILN_HOOK uint kiln_count_row(private kiln_state* s, uint rows, uint counters)
{
    return ((uint)s->group + s->local_id / 32 * 9) % rows * counters * 32 + s->local_id % 32;
}

KILN_HOOK void kiln_add_count(global ulong* total, ulong count)
{
    if (count == 0)
        return;
#if defined(cl_khr_int64_base_atomics)
    atom_add(total, count);
#else
    uint low = count, carry = atomic_add((global uint*)total, low) > ~low;
    atomic_add((global uint*)total + 1, (uint)(count >> 32) + carry);
#endif
}

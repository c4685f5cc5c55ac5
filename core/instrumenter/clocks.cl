// Notes when and where each work-group runs. A group's record has its start, its end and 1 more than its compute unit,
// and stays 0 on a device whose clock Kiln does not know.

#if defined(cl_nv_compiler_options) || defined(__NV_CL_C_VERSION)
KILN_HOOK ulong kiln_now(void)
{
    ulong time;
    asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(time));
    return time;
}

KILN_HOOK uint kiln_unit(void)
{
    uint unit;
    asm volatile("mov.u32 %0, %%smid;" : "=r"(unit));
    return unit + 1;
}
#elif defined(__x86_64__)
#define kiln_now() __builtin_readcyclecounter()
#define kiln_unit() 0
#else
#define kiln_now() 0
#define kiln_unit() 0
#endif

KILN_HOOK void kiln_clock_in(private kiln_state* s)
{
    if (s->local_id == 0 && s->group < s->words) {
        s->records[3 * s->group] = kiln_now();
        s->records[3 * s->group + 2] = kiln_unit();
    }
}

// The last lane of each warp writes, and the latest write stays.
KILN_HOOK void kiln_clock_out(private kiln_state* s)
{
    bool is_last = s->local_id + 1 == get_local_size(0) * get_local_size(1) * get_local_size(2);
    if ((is_last || s->local_id % 32 == 31) && s->group < s->words)
        s->records[3 * s->group + 1] = kiln_now();
}

// Each work-group counts its share in local memory, where atomics are cheap,
// and only then adds its counts to the global ones.

#define BINS 256

kernel void histogram(global const uchar *values, global uint *counts, int n)
{
    local uint own[BINS];
    int l = get_local_id(0), group = get_local_size(0);

    for (int bin = l; bin < BINS; bin += group)
        own[bin] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);

    for (int i = get_global_id(0); i < n; i += get_global_size(0))
        atomic_inc(&own[values[i]]);
    barrier(CLK_LOCAL_MEM_FENCE);

    for (int bin = l; bin < BINS; bin += group)
        atomic_add(&counts[bin], own[bin]);
}

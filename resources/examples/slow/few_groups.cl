// Any number of groups can share the values.
kernel void sum(global const int *values, global int *total, int n)
{
    local int part;
    if (get_local_id(0) == 0)
        part = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    int own = 0;
    for (int i = get_global_id(0); i < n; i += get_global_size(0))
        own += values[i];
    atomic_add(&part, own);
    barrier(CLK_LOCAL_MEM_FENCE);
    if (get_local_id(0) == 0)
        atomic_add(total, part);
}

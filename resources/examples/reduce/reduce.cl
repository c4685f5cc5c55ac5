// Each work-group adds up its elements in local memory, then adds its part to the total.
kernel void reduce(global const int *values, local int *part, global int *total, int n)
{
    int i = get_global_id(0), l = get_local_id(0);
    part[l] = i < n ? values[i] : 0;
    for (int step = get_local_size(0) / 2; step > 0; step /= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (l < step)
            part[l] += part[l + step];
    }
    if (l == 0) {
        atomic_add(total, part[0]);
        if (get_group_id(0) == 0)
            printf("The first group's sum is %d.\n", part[0]);
    }
}

// Adds each element to the first of its work-group. The extra work-items leave before the barrier.
kernel void add_first(global int *x, int n)
{
    local int first;
    int i = get_global_id(0);
    if (i >= n)
        return;
    if (get_local_id(0) == 0)
        first = x[i];
    barrier(CLK_LOCAL_MEM_FENCE); // found here
    x[i] += first;
}

// The range is rounded up to whole work-groups, so the kernel has to skip the extra work-items.
kernel void scale(global const float *x, global float *y, int n)
{
    int i = get_global_id(0);
    if (i > n) // should be >=
        return;
    y[i] = 2 * x[i % n]; // found here
}

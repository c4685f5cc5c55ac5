// Reverses each work-group's elements through local memory. A barrier is missing.
kernel void reverse(global const int *x, local int *part, global int *y)
{
    int i = get_global_id(0), l = get_local_id(0);
    part[l] = x[i]; // and here
    y[i] = part[get_local_size(0) - 1 - l]; // found here
}

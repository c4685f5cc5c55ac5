#define GROUP 64

// The difference to the next element, within each work-group.
kernel void differences(global const int *x, global int *y)
{
    local int tile[GROUP];
    int i = get_global_id(0), l = get_local_id(0);
    tile[l] = x[i];
    barrier(CLK_LOCAL_MEM_FENCE);
    int next = tile[l + 1]; // found here: the last work-item has no neighbour
    y[i] = l + 1 < GROUP ? next - tile[l] : 0;
}

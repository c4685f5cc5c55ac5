// Each work-group writes one sum. The local size must be a power of two.
kernel void group_sums(global const float *in, global float *out, local float *sums, int n)
{
    int i = get_global_id(0);
    int lane = get_local_id(0);
    sums[lane] = i < n ? in[i] : 0;
    for (int stride = get_local_size(0) / 2; stride > 0; stride /= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (lane < stride)
            sums[lane] += sums[lane + stride];
    }
    if (lane == 0)
        out[get_group_id(0)] = sums[0];
}

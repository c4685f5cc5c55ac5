// The product of a matrix with its transpose: each element is the dot product of two rows.
kernel void gram(global const float *a, global float *out, int n)
{
    local float own[8][32];
#if !CURED
    local float others[32][32];
#else
    local float others[32][33];
#endif
    int x = get_local_id(0), y = get_local_id(1), first = 32 * get_group_id(0);
    float sum = 0;
    for (int start = 0; start < n; start += 32) {
        own[y][x] = a[get_global_id(1) * n + start + x];
        for (int row = y; row < 32; row += 8)
            others[row][x] = a[(first + row) * n + start + x];
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int k = 0; k < 32; k++)
            sum += own[y][k] * others[x][k];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    out[get_global_id(1) * n + first + x] = sum;
}

// A group of 32 × 8 work-items transposes a square of 32 × 32 elements.
kernel void transpose(global const float *in, global float *out, int n)
{
    int x = get_local_id(0), left = 32 * get_group_id(0), top = 32 * get_group_id(1);
#if !CURED
    for (int y = get_local_id(1); y < 32; y += 8)
        out[(left + x) * n + top + y] = in[(top + y) * n + left + x];
#else
    local float tile[32][33];
    for (int y = get_local_id(1); y < 32; y += 8)
        tile[y][x] = in[(top + y) * n + left + x];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int y = get_local_id(1); y < 32; y += 8)
        out[(left + y) * n + top + x] = tile[x][y];
#endif
}

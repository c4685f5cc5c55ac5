kernel void matmul(global const float* a, global const float* b, global float* out, int n)
{
    local float as[16][16], bs[16][16];
    int x = get_local_id(0), y = get_local_id(1), col = get_global_id(0), row = get_global_id(1);
    float sum = 0;
    for (int s = 0; s < n; s += 16) {
        as[y][x] = a[row * n + s + x];
        bs[y][x] = b[(s + y) * n + col];
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int j = 0; j < 16; j++)
            sum += as[y][j] * bs[j][x];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    out[row * n + col] = sum;
}

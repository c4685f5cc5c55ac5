kernel void stencil(global const float* in, global float* out, int n)
{
    int x = get_global_id(0), y = get_global_id(1);
    int i = y * n + x;
    if (x > 0 && y > 0 && x < n - 1 && y < n - 1)
        out[i] = 0.2f * (in[i] + in[i - 1] + in[i + 1] + in[i - n] + in[i + n]);
}

kernel void smooth(global const float *in, global float *out, int width, int height)
{
    int x = get_global_id(0);
    int y = get_global_id(1);
    if (x >= width || y >= height)
        return;
    float left = in[y * width + max(x - 1, 0)];
    float right = in[y * width + min(x + 1, width - 1)];
    float above = in[max(y - 1, 0) * width + x];
    float below = in[min(y + 1, height - 1) * width + x];
    out[y * width + x] = (left + right + above + below) / 4;
}

// A box blur in two passes. Press F5 to run it, then change something.
// The source has a margin of `radius` pixels, so no index needs clamping.

kernel void blur_rows(global const float *src, global float *dst, int width, int radius)
{
    int x = get_global_id(0), y = get_global_id(1);
    float sum = 0.0f;
    for (int k = 0; k <= 2 * radius; k++)
        sum += src[y * (width + 2 * radius) + x + k];
    dst[y * width + x] = sum / (2 * radius + 1);
}

kernel void blur_columns(global const float *src, global float *dst, int width, int radius)
{
    int x = get_global_id(0), y = get_global_id(1);
    float sum = 0.0f;
    for (int k = 0; k <= 2 * radius; k++)
        sum += src[(y + k) * width + x];
    dst[y * width + x] = sum / (2 * radius + 1);
}

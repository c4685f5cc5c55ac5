// One stage of a radix-2 FFT, which joins transforms of `span` points into ones of
// twice as many. In Stockham's form, used here, no bit reversal is needed.
// A float2 is a complex number.

float2 multiply(float2 a, float2 b)
{
    return (float2)(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x);
}

kernel void butterflies(global const float2 *src, global float2 *dst, int span)
{
    int i = get_global_id(0), k = i % span;
    float angle = -(float)k / span; // in half turns

    float2 even = src[i];
    float2 odd = multiply(src[i + get_global_size(0)], (float2)(cospi(angle), sinpi(angle)));
    dst[2 * i - k] = even + odd;
    dst[2 * i - k + span] = even - odd;
}

// To try it on a picture of your own, drop the file on "in" in the Launch panel.
constant sampler_t clamped = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;

kernel void invert(read_only image2d_t in, write_only image2d_t out)
{
    int2 at = (int2)(get_global_id(0), get_global_id(1));
    float4 pixel = read_imagef(in, clamped, at);
    write_imagef(out, at, (float4)(1 - pixel.xyz, pixel.w));
}

// A Gaussian blur of an image object. The sampler decides what lies between the
// pixels and beyond the edges, so the kernel tests no index.
kernel void blur(read_only image2d_t src, sampler_t sampler, write_only image2d_t dst, float sigma)
{
    int2 pixel = (int2)(get_global_id(0), get_global_id(1));
    float2 size = convert_float2(get_image_dim(dst));
    float2 centre = convert_float2(pixel) + 0.5f;
    int radius = ceil(2 * sigma);

    float4 sum = 0.0f;
    float weights = 0.0f;
    for (int dy = -radius; dy <= radius; dy++) {
        for (int dx = -radius; dx <= radius; dx++) {
            float weight = exp(-(dx * dx + dy * dy) / (2 * sigma * sigma));
            // Normalised coordinates go from 0 to 1, whatever the size of src.
            sum += weight * read_imagef(src, sampler, (centre + (float2)(dx, dy)) / size);
            weights += weight;
        }
    }
    write_imagef(dst, pixel, sum / weights);
}

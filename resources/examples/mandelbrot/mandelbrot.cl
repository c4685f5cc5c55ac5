// Each work-item colours one pixel, by how soon z = z * z + c runs away from 0.

// The count has a fraction, which smooths the bands between whole numbers.
float steps_to_escape(float2 c, int limit)
{
    float2 z = 0.0f;
    for (int n = 0; n < limit; n++) {
        z = (float2)(z.x * z.x - z.y * z.y, 2 * z.x * z.y) + c;
        if (dot(z, z) > 65536.0f)
            return n + 4 - log2(log2(dot(z, z)));
    }
    return INFINITY;
}

// From night blue through gold to the black of the set itself.
float3 colour(float steps, float fade)
{
    float t = exp(-steps / fade), u = 1 - t;
    return (float3)(9 * t * u * u * u, 14 * t * t * u * u, 6 * t * t * t * u);
}

void draw(global uchar4 *picture, float2 centre, float span, int limit)
{
    int x = get_global_id(0), y = get_global_id(1);
    int width = get_global_size(0), height = get_global_size(1);

    float2 offset = (float2)(x + 0.5f - width / 2, height / 2 - y - 0.5f);
    float steps = steps_to_escape(centre + offset * (span / width), limit);
    float4 pixel = (float4)(colour(steps, limit / 10.0f), 1.0f);
    picture[y * width + x] = convert_uchar4_sat_rte(255 * pixel);
}

kernel void mandelbrot(global uchar4 *picture, float2 centre, float span, int limit)
{
    draw(picture, centre, span, limit);
}

// A kernel of its own, so that it is timed apart.
kernel void thumbnail(global uchar4 *picture, float2 centre, float span, int limit)
{
    draw(picture, centre, span, limit);
}

#include <scale.h>

real twice(real x);

// PoCL gives this kernel another name.
kernel void normalize(global const real* src, global real* dst, real add, global int* unused)
{
    size_t i = get_global_id(0);
    dst[i] = twice(src[i]) * SCALE + add + (unused != 0);
}

kernel __attribute__((reqd_work_group_size(4, 1, 1))) void reverse(global int* data, local int* tile)
{
    tile[get_local_id(0)] = data[get_global_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE);
    data[get_global_id(0)] = tile[3 - get_local_id(0)];
}

kernel void add(global ulong* sums, int at, ulong value)
{
    sums[at] += value;
}

kernel void shift(read_only image2d_t src, sampler_t sampler, write_only image2d_t dst, read_only image2d_t blank)
{
    int2 at = (int2)(get_global_id(0), get_global_id(1));
    write_imagef(dst, at, read_imagef(src, sampler, at + (int2)(1, 0)) + read_imagef(blank, (int2)0));
}

kernel void pick(read_only image1d_buffer_t line, read_only image1d_array_t lines, read_only image2d_array_t planes,
                 read_only image3d_t volume, global float4* out)
{
    *out = (float4)(read_imagef(line, 3).x, read_imagef(lines, (int2)(1, 2)).x,
                    read_imagef(planes, (int4)(1, 0, 1, 0)).x, read_imagef(volume, (int4)(1, 1, 1, 0)).x);
}

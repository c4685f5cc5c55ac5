kernel void stretch(global const float *in, global float *out)
{
    out[get_global_id(0)] = 64 * in[get_global_id(0)];
}

kernel void shift(global const float *in, global float *out)
{
    out[get_global_id(0)] = in[get_global_id(0)] + 0.5f;
}

// The precision of native_sin is the device's own affair. A GPU's falls as the angle grows.
kernel void wave(global const float *in, global float *out)
{
    out[get_global_id(0)] = native_sin(in[get_global_id(0)]);
}

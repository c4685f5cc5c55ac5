// Moves each value towards 1.
kernel void relax(global float *values, int steps)
{
    float x = values[get_global_id(0)];
    for (int k = 0; k < steps; k++) {
#if !CURED
        x = 0.7 * x + 0.3;
#else
        x = 0.7f * x + 0.3f;
#endif
    }
    values[get_global_id(0)] = x;
}

// Refines every eighth value by a long iteration.
kernel void refine(global float *values, int n, int steps)
{
    int i = get_global_id(0);
#if !CURED
    int at = i;
    if (i % 8 == 0) {
#else
    int at = 8 * i;
    if (i < n / 8) {
#endif
        float x = values[at];
        for (int k = 0; k < steps; k++)
            x = 0.5f * x + 1;
        values[at] = x;
    }
}

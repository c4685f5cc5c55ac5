// Adds the square roots of a batch to a running sum. Newton's method gives the device something to do while the next
// batch is on its way.
kernel void add_roots(global const float *batch, global float *sum, int iterations)
{
    size_t i = get_global_id(0);
    float x = batch[i];
    float root = x;
    for (int k = 0; k < iterations; ++k)
        root = 0.5f * (root + x / root);
    sum[i] += root;
}

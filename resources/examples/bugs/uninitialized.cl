kernel void row_sums(global const float *matrix, global float *sums, int width)
{
    int row = get_global_id(0);
    float sum; // should start at 0
    for (int column = 0; column < width; column++)
        sum += matrix[row * width + column];
    sums[row] = sum; // found here, where the value first matters
}

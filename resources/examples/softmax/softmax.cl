// Three ways to take the softmax of each row.
// Each subtracts the row's largest value, so that exp() cannot overflow.

// One work-item a row, in three passes.
kernel void softmax_simple(global const float *x, global float *y, int cols)
{
    const size_t row = get_global_id(0) * cols;
    float top = -INFINITY, sum = 0;
    for (int c = 0; c < cols; c++)
        top = fmax(top, x[row + c]);
    for (int c = 0; c < cols; c++)
        sum += exp(x[row + c] - top);
    for (int c = 0; c < cols; c++)
        y[row + c] = exp(x[row + c] - top) / sum;
}

// One work-item a row, eight numbers at a time, with one exp() for each.
kernel void softmax_vector(global const float *x, global float *y, int cols)
{
    x += get_global_id(0) * cols;
    y += get_global_id(0) * cols;
    const int vectors = cols / 8;

    float8 tops = -INFINITY;
    for (int v = 0; v < vectors; v++)
        tops = fmax(tops, vload8(v, x));
    const float4 four = fmax(tops.lo, tops.hi);
    float top = fmax(fmax(four.x, four.y), fmax(four.z, four.w));
    for (int c = 8 * vectors; c < cols; c++)
        top = fmax(top, x[c]);

    float8 sums = 0;
    for (int v = 0; v < vectors; v++) {
        const float8 powers = exp(vload8(v, x) - top);
        vstore8(powers, v, y);
        sums += powers;
    }
    float sum = dot(sums.lo + sums.hi, (float4)1);
    for (int c = 8 * vectors; c < cols; c++)
        sum += y[c] = exp(x[c] - top);

    for (int c = 0; c < cols; c++)
        y[c] /= sum;
}

// One work-group a row, so that neighbouring work-items read neighbouring numbers.
// The group's size must be a power of two.
kernel void softmax_grouped(global const float *x, global float *y, int cols, local float *shared)
{
    const size_t row = get_group_id(0) * cols;
    const int id = get_local_id(0), size = get_local_size(0);

    float top = -INFINITY;
    for (int c = id; c < cols; c += size)
        top = fmax(top, x[row + c]);
    shared[id] = top;
    for (int span = size / 2; span > 0; span /= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (id < span)
            shared[id] = fmax(shared[id], shared[id + span]);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    top = shared[0];
    barrier(CLK_LOCAL_MEM_FENCE);

    float sum = 0;
    for (int c = id; c < cols; c += size)
        sum += exp(x[row + c] - top);
    shared[id] = sum;
    for (int span = size / 2; span > 0; span /= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (id < span)
            shared[id] += shared[id + span];
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    sum = shared[0];

    for (int c = id; c < cols; c += size)
        y[row + c] = exp(x[row + c] - top) / sum;
}

// Sums an array along one axis. Whichever it is, the array can be seen as
// [outer][count][inner], with the summed axis in the middle.
// The types Value and Sum are the workspace's typedefs.
kernel void axis_sum(global const Value *values, global Sum *sums, int count, int inner)
{
    int i = get_global_id(0);
    global const Value *first = values + i / inner * count * inner + i % inner;

    Sum sum = 0;
    for (int k = 0; k < count; k++)
        sum += (Sum)first[k * inner];
    sums[i] = sum;
}

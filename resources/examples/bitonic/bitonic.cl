// One pass of a bitonic sort, with one work-item for each pair of keys. Runs of
// `run` keys are sorted up and down in turn, so that the next stage can merge them.
// Each key takes its first index along, which makes `order` the argsort.
kernel void compare_and_swap(global float *keys, global uint *order, uint run, uint gap)
{
    uint pair = get_global_id(0);
    uint low = 2 * pair - pair % gap, high = low + gap;
    bool ascending = (low & run) == 0;

    float a = keys[low], b = keys[high];
    if (ascending ? a > b : a < b) {
        keys[low] = b;
        keys[high] = a;
        uint index = order[low];
        order[low] = order[high];
        order[high] = index;
    }
}

// Counts how often the commonest value occurs in each column.
kernel void commonest(global const uchar *samples, global int *most, int count)
{
    int i = get_global_id(0);
#if !CURED
    int bins[32];
#define BIN(value) bins[value]
#else
    local int bins[32][64];
#define BIN(value) bins[value][get_local_id(0)]
#endif
    for (int value = 0; value < 32; value++)
        BIN(value) = 0;
    int best = 0;
    for (int k = 0; k < count; k++) {
        int value = samples[k * get_global_size(0) + i] % 32;
        best = max(best, ++BIN(value));
    }
    most[i] = best;
}

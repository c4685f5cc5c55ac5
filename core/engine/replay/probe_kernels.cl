// Sums up a probe's values, and marks those that are missing. T is the unsigned type of a number's size, so that no
// device needs half or double. `sign` is the sign bit or 0, and `stride` the numbers from one work-item to the next.

// Each work-item takes `count` of the probe's, `step` apart, and gives five figures: how many have a value, their NaNs,
// the most visits, and the least and the greatest number as keys that sort as the numbers do.
kernel void survey(global const T* values, global const uint* visits, ulong items, ulong stride, ulong sign, ulong lanes,
                   ulong infinity, ulong count, ulong step, global ulong* figures)
{
    ulong reached = 0, nans = 0, i = get_global_id(0) * (step == 1 ? count : 1), end = min(items, i + count * step);
    uint most_visits = 0;
    T least = ~(T)0, greatest = 0;
    for (; i < end; i += step) {
        bool has_value = visits[i] > 0;
        reached += has_value;
        most_visits = max(most_visits, visits[i]);
        for (uint lane = 0; lane < lanes; lane++) {
            T bits = values[i * stride + lane], key = infinity && bits & sign ? ~bits : bits ^ sign;
            bool is_nan = infinity && (bits & ~sign) > infinity;
            nans += has_value & is_nan;
            least = min(least, (T)((has_value & !is_nan) ? key : least));
            greatest = max(greatest, (T)((has_value & !is_nan) ? key : greatest));
        }
    }
    vstore8((ulong8)(reached, nans, most_visits, least, greatest, 0, 0, 0), get_global_id(0), figures);
}

kernel void mark(global T* values, global const uint* visits, ulong items, ulong stride, ulong absent)
{
    for (size_t i = get_global_id(0), lane = 0; i < items && !visits[i] && lane < stride; lane++)
        values[i * stride + lane] = absent;
}

// Makes doubles of integers below 2^53.
kernel void widen(global const T* values, global const uint* visits, ulong items, ulong stride, ulong sign, ulong absent,
                  global ulong* doubles)
{
    for (size_t i = get_global_id(0), lane = 0; i < items && lane < stride; lane++) {
        T bits = values[i * stride + lane];
        ulong size = bits & sign ? (T)-bits : bits, zeros = clz(size);
        ulong number = size ? (bits & sign ? 1UL << 63 : 0) | (1086 - zeros) << 52 | size << zeros << 1 >> 12 : 0;
        doubles[i * stride + lane] = visits[i] ? number : absent;
    }
}

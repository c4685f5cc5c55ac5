// Cooperative groups: the block, tiles of up to a warp, the coalesced threads, and a grid that cannot synchronise.

#define _COOPERATIVE_GROUPS_H_
namespace cooperative_groups {
inline namespace __v1 {

// Shuffles a value of any plain type, a word at a time.
template <typename T, typename Shuffle> KILN_OWN T kiln_words(T value, Shuffle shuffle)
{
    if constexpr (std::is_arithmetic_v<T>) {
        return shuffle(+value);
    } else {
        unsigned words[(sizeof(T) + 3) / 4] = {};
        memcpy(words, &value, sizeof(T));
        for (unsigned i = 0; i < sizeof(words) / 4; i++)
            words[i] = shuffle(words[i]);
        memcpy(&value, words, sizeof(T));
        return value;
    }
}
KILN_OWN unsigned kiln_tile_mask(unsigned size) { return ~0u >> ((32 - size) & 31) << (kiln_lane() & -size & 31); }

// A group whose kind is known only while the kernel runs.
struct thread_group {
    unsigned tile; // the size of a tile, or 0 for the block
    KILN_OWN unsigned long long size() const { return tile ? tile : kiln_block_size(); }
    KILN_OWN unsigned long long num_threads() const { return size(); }
    KILN_OWN unsigned long long thread_rank() const { return kiln_own_number() & (tile - 1); }
    KILN_OWN void sync() const
    {
        if (tile)
            __syncwarp(kiln_tile_mask(tile));
        else
            __syncthreads();
    }
};

struct thread_block {
    static KILN_OWN void sync() { __syncthreads(); }
    static KILN_OWN unsigned size() { return kiln_block_size(); }
    static KILN_OWN unsigned num_threads() { return kiln_block_size(); }
    static KILN_OWN unsigned thread_rank() { return kiln_own_number(); }
    static KILN_OWN dim3 group_index() { return blockIdx; }
    static KILN_OWN dim3 thread_index() { return threadIdx; }
    static KILN_OWN dim3 group_dim() { return blockDim; }
    static KILN_OWN dim3 dim_threads() { return blockDim; }
    KILN_OWN operator thread_group() const { return {0}; }
};
KILN_OWN thread_block this_thread_block() { return {}; }

struct grid_group {
    static KILN_OWN unsigned long long num_blocks() { return 1ull * gridDim.x * gridDim.y * gridDim.z; }
    static KILN_OWN unsigned long long block_rank() { return (1ull * blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x; }
    static KILN_OWN unsigned long long size() { return num_blocks() * kiln_block_size(); }
    static KILN_OWN unsigned long long num_threads() { return size(); }
    static KILN_OWN unsigned long long thread_rank() { return block_rank() * kiln_block_size() + kiln_own_number(); }
    static KILN_OWN dim3 block_index() { return blockIdx; }
    static KILN_OWN dim3 group_dim() { return gridDim; }
    static KILN_OWN dim3 dim_blocks() { return gridDim; }
    static KILN_AS("@refused OpenCL cannot synchronise a whole grid. Split the kernel there into two launches.") void sync();
};
KILN_OWN grid_group this_grid() { return {}; }

template <unsigned Size> struct kiln_tile {
    static KILN_OWN unsigned mask()
    {
        static_assert(Size <= 32, "A tile of more than 32 threads is not translated to OpenCL");
        return Size == 32 ? ~0u : kiln_tile_mask(Size);
    }
    static KILN_OWN unsigned own(unsigned lanes) { return (lanes & mask()) >> (kiln_lane() & -Size & 31); }
    static KILN_OWN constexpr unsigned size() { return Size; }
    static KILN_OWN constexpr unsigned num_threads() { return Size; }
    static KILN_OWN unsigned thread_rank() { return kiln_own_number() % Size; }
    static KILN_OWN void sync() { __syncwarp(mask()); }
    static KILN_OWN int any(int predicate) { return __any_sync(mask(), predicate); }
    static KILN_OWN int all(int predicate) { return __all_sync(mask(), predicate); }
    static KILN_OWN unsigned ballot(int predicate) { return own(__ballot_sync(mask(), predicate)); }
    template <typename T> static KILN_OWN unsigned match_any(T value) { return own(__match_any_sync(mask(), value)); }
    template <typename T> static KILN_OWN unsigned match_all(T value, int &isSame) { return own(__match_all_sync(mask(), value, &isSame)); }
#define KILN_TILE_SHUFFLE(name, Lane)                                                                                  \
    template <typename T> static KILN_OWN T name(T value, Lane by)                                                     \
    {                                                                                                                  \
        if constexpr (std::is_arithmetic_v<T>)                                                                         \
            return __##name##_sync(mask(), +value, by, Size);                                                          \
        else                                                                                                           \
            return kiln_words(value, [by](unsigned word) { return __##name##_sync(mask(), word, by, Size); });         \
    }
    KILN_TILE_SHUFFLE(shfl, int) KILN_TILE_SHUFFLE(shfl_up, unsigned)
    KILN_TILE_SHUFFLE(shfl_down, unsigned) KILN_TILE_SHUFFLE(shfl_xor, unsigned)
    KILN_OWN operator thread_group() const { return mask(), thread_group{Size}; }
};

template <unsigned Size, typename Parent = void> struct thread_block_tile;
template <unsigned Size> struct thread_block_tile<Size, void> : kiln_tile<Size> {
    unsigned parent; // the size of the tile that it is part of, or 0 for the block
    KILN_OWN unsigned meta_group_rank() const { return (kiln_own_number() & (parent - 1)) / Size; }
    KILN_OWN unsigned meta_group_size() const { return ((parent ? parent : kiln_block_size()) + Size - 1) / Size; }
};
template <unsigned Size, typename Parent> struct thread_block_tile : thread_block_tile<Size> {};

template <unsigned Size> KILN_OWN thread_block_tile<Size, thread_block> tiled_partition(thread_block) { return {{{}, 0}}; }
template <unsigned Size, unsigned Outer, typename Parent>
KILN_OWN thread_block_tile<Size, thread_block_tile<Outer, Parent>> tiled_partition(thread_block_tile<Outer, Parent>)
{
    return {{{}, Outer}};
}
KILN_OWN thread_group tiled_partition(thread_group, unsigned size)
{
    if (size > 32)
        kiln_fail("that a tile has at most 32 threads");
    return {size};
}
KILN_OWN thread_block_tile<1> this_thread() { return {{}, 0}; }

struct coalesced_group {
    unsigned lanes;
    KILN_OWN int laneOf(unsigned rank) const
    {
        unsigned rest = lanes;
        for (; rank > 0; rank--)
            rest &= rest - 1;
        return __ffs(rest) - 1;
    }
    KILN_OWN unsigned packed(unsigned votes) const
    {
        unsigned bits = 0;
        for (unsigned rank = 0; rank < size(); rank++)
            bits |= (votes >> laneOf(rank) & 1) << rank;
        return bits;
    }
    KILN_OWN unsigned size() const { return __popc(lanes); }
    KILN_OWN unsigned num_threads() const { return size(); }
    KILN_OWN unsigned thread_rank() const { return __popc(lanes & ((1u << kiln_lane()) - 1)); }
    KILN_OWN void sync() const { __syncwarp(lanes); }
    KILN_OWN int any(int predicate) const { return __any_sync(lanes, predicate); }
    KILN_OWN int all(int predicate) const { return __all_sync(lanes, predicate); }
    KILN_OWN unsigned ballot(int predicate) const { return packed(__ballot_sync(lanes, predicate)); }
    template <typename T> KILN_OWN T shfl(T value, unsigned rank) const
    {
        return kiln_words(value, [mask = lanes, lane = laneOf(rank % size())](auto word) { return __shfl_sync(mask, word, lane); });
    }
    template <typename T> KILN_OWN T shfl_up(T value, unsigned by) const { return shfl(value, thread_rank() - (thread_rank() >= by ? by : 0)); }
    template <typename T> KILN_OWN T shfl_down(T value, unsigned by) const { return shfl(value, thread_rank() + (thread_rank() + by < size() ? by : 0)); }
};
KILN_OWN coalesced_group coalesced_threads() { return {__activemask()}; }
template <unsigned Size, typename Label> KILN_OWN coalesced_group labeled_partition(kiln_tile<Size> tile, Label label)
{
    return {__match_any_sync(tile.mask(), +label)};
}
template <typename Label> KILN_OWN coalesced_group labeled_partition(coalesced_group group, Label label)
{
    return {__match_any_sync(group.lanes, +label)};
}
template <typename Group> KILN_OWN coalesced_group binary_partition(Group group, bool label) { return labeled_partition(group, label); }

template <typename Group> KILN_OWN void sync(Group group) { group.sync(); }
template <typename Group> KILN_OWN void synchronize(Group group) { group.sync(); }
template <typename Group> KILN_OWN auto thread_rank(Group group) { return group.thread_rank(); }
template <typename Group> KILN_OWN auto group_size(Group group) { return group.size(); }

#define KILN_OPERATION(name, result) template <typename T> struct name { KILN_OWN T operator()(T a, T b) const { return result; } };
KILN_OPERATION(plus, a + b) KILN_OPERATION(less, b < a ? b : a) KILN_OPERATION(greater, a < b ? b : a)
KILN_OPERATION(bit_and, a & b) KILN_OPERATION(bit_or, a | b) KILN_OPERATION(bit_xor, a ^ b)

template <typename Group, typename T, typename Operation = plus<T>>
KILN_OWN T inclusive_scan(Group group, T value, Operation operation = {})
{
    for (unsigned by = 1; by < group.size(); by *= 2) {
        const T lower = group.shfl_up(value, by);
        if (group.thread_rank() >= by)
            value = operation(value, lower);
    }
    return value;
}
template <typename Group, typename T, typename Operation = plus<T>>
KILN_OWN T exclusive_scan(Group group, T value, Operation operation = {})
{
    const T lower = group.shfl_up(inclusive_scan(group, value, operation), 1);
    return group.thread_rank() == 0 ? T{} : lower;
}

// A butterfly from the widest step down adds floats in CUDA's order.
template <unsigned Size, typename T, typename Operation> KILN_OWN T reduce(kiln_tile<Size> tile, T value, Operation operation)
{
#pragma unroll
    for (unsigned by = Size / 2; by > 0; by /= 2)
        value = operation(value, tile.shfl_xor(value, by));
    return value;
}
template <typename T, typename Operation> KILN_OWN T reduce(coalesced_group group, T value, Operation operation)
{
    return group.shfl(inclusive_scan(group, value, operation), group.size() - 1);
}

} // namespace __v1
} // namespace cooperative_groups

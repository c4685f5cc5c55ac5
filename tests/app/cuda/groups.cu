#include "modern.cuh"

#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>

namespace cg = cooperative_groups;

__global__ void block_group(const int *in, int *out)
{
    __shared__ int tile[threads];
    const cg::thread_block block = cg::this_thread_block();
    tile[block.thread_rank()] = in[cg::this_grid().thread_rank()];
    cg::sync(block);
    out[own()] = tile[block.size() - 1 - block.thread_index().x] + 1000 * block.group_index().x;
}

__global__ void tile_reductions(const int *in, float *out)
{
    const cg::thread_block_tile<32> warp = cg::tiled_partition<32>(cg::this_thread_block());
    const auto eight = cg::tiled_partition<8>(warp);
    const float x = in[own()] / 7.0f;
    out[own()] = cg::reduce(warp, x, cg::plus<float>()) + cg::reduce(eight, x, cg::greater<float>());
    out[own()] += 64 * warp.meta_group_rank() + 4 * eight.meta_group_rank() + eight.meta_group_size() + warp.meta_group_size();
}

__global__ void tile_functions(const int *in, int *out)
{
    const auto tile = cg::tiled_partition<16>(cg::this_thread_block());
    const int v = in[own()];
    out[own()] = tile.shfl(v, 3) + 2 * tile.shfl_up(v, 2) + 3 * tile.shfl_down(v, 5) + 5 * tile.shfl_xor(v, 9) + tile.ballot(v > 0)
               + tile.any(v > 47) + tile.all(v > -47) + tile.match_any(v & 3) + cg::inclusive_scan(tile, v)
               + 7 * cg::exclusive_scan(tile, v);
}

struct Best {
    int value, where;
};

__global__ void reduce_a_struct(const int *in, int *out)
{
    const auto warp = cg::tiled_partition<32>(cg::this_thread_block());
    const Best best = cg::reduce(warp, Best{in[own()], own()}, [](Best a, Best b) { return a.value > b.value ? a : b; });
    out[own()] = best.value * 1000 + best.where;
}

__device__ int groupSum(cg::thread_group group, int *memory, int v)
{
    const int rank = group.thread_rank();
    memory[rank] = v;
    group.sync();
    int sum = 0;
    for (int i = 0; i < group.size(); i++)
        sum += memory[i];
    group.sync();
    return sum;
}

__global__ void any_group(const int *in, int *out)
{
    __shared__ int memory[threads];
    const cg::thread_block block = cg::this_thread_block();
    const int all = groupSum(block, memory, in[own()]);
    out[own()] = 1000 * all + groupSum(cg::tiled_partition(block, 4), memory + threadIdx.x / 4 * 4, in[own()]);
}

__global__ void partitions(const int *in, int *out)
{
    const int v = in[own()];
    const cg::coalesced_group same = cg::labeled_partition(cg::tiled_partition<32>(cg::this_thread_block()), abs(v) % 3);
    out[own()] = same.size() + 32 * same.thread_rank() + 1024 * (same.shfl(v, 1) + cg::reduce(same, v, cg::plus<int>()));
}

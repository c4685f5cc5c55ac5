#include "core/tools/tuning/forest.h"

#include <algorithm>
#include <cmath>

namespace kiln {
namespace {

constexpr std::size_t treeCount = 32;

/// The sum of squares that a split explains, up to a constant.
double gainOf(std::span<const Observation> observations, std::uint32_t axis, std::uint32_t limit)
{
    std::array<double, 2> sums{}, counts{};
    for (const Observation& observation : observations) {
        const std::size_t side = observation.choice[axis] <= limit ? 0 : 1;
        sums[side] += observation.score;
        ++counts[side];
    }
    return sums[0] * sums[0] / counts[0] + sums[1] * sums[1] / counts[1];
}

} // namespace

Forest::Forest(std::vector<Observation> observations, Rng& rng)
{
    for (std::size_t i = 0; i < treeCount; ++i)
        m_roots.push_back(grow(observations, rng));
}

std::uint32_t Forest::grow(std::span<Observation> observations, Rng& rng)
{
    Node node{observations.front().score};
    std::optional<double> best;
    for (std::uint32_t axis = 0; axis < observations.front().choice.size(); ++axis) {
        const auto along = [&](const Observation& observation) { return observation.choice[axis]; };
        const auto [least, most] = std::ranges::minmax_element(observations, {}, along);
        if (along(*least) == along(*most) || (best && rng.below(4) == 0))
            continue;
        const std::uint32_t limit = along(*least) + rng.below(along(*most) - along(*least));
        if (const double gain = gainOf(observations, axis, limit); !best || gain > *best) {
            best = gain;
            node.axis = axis;
            node.limit = limit;
        }
    }
    if (best) {
        const auto high = std::ranges::partition(
            observations, [&](const Observation& observation) { return observation.choice[node.axis] <= node.limit; });
        node.low = grow(observations.first(observations.size() - high.size()), rng);
        node.high = grow(observations.last(high.size()), rng);
    }
    m_nodes.push_back(node);
    return static_cast<std::uint32_t>(m_nodes.size() - 1);
}

Forest::Guess Forest::guess(const Choice& choice) const
{
    double sum = 0, squares = 0;
    for (const std::uint32_t root : m_roots) {
        const Node* node = &m_nodes[root];
        while (node->high != 0)
            node = &m_nodes[choice[node->axis] <= node->limit ? node->low : node->high];
        sum += node->score;
        squares += node->score * node->score;
    }
    const double mean = sum / treeCount;
    return {mean, std::sqrt(std::max(squares / treeCount - mean * mean, 0.0))};
}

} // namespace kiln
